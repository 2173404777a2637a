/* Scalar lookups, and the search for the best hand among more cards than one lookup takes. */
#include "internal.h"

/* Return the strength of a hand whose key has enough cards of one suit for a flush. */
int pe_lookup_flush(const Table *table, uint64_t key, uint64_t suit_mask, int non_flush_strength) {
    int wild_count = count_wilds(get_wild_code(key));
    int best = table->rule->is_low ? 0 : non_flush_strength;
    /* In a low, a wild card takes another suit and so breaks the flush. */
    if (table->rule->is_low && wild_count) return non_flush_strength;
    uint64_t flush_bits = (key + table->flush_bias) & table->flush_bits;
    for (; flush_bits; flush_bits &= flush_bits - 1) {
        int suit = (find_lowest_bit(flush_bits) - PE_SUIT_SHIFT) / 4;
        unsigned rank_mask = suit_mask >> RANK_COUNT * suit & ALL_RANKS_MASK;
        if (!table->rule->is_low || (int)(key >> PE_COUNT_SHIFT) == table->rule->size) {
            best = max_int(best, table->by_flush_ranks[wild_count * RANK_MASK_COUNT + rank_mask]);
            continue;
        }
        /* A low of more than five cards drops a card of the suit. `non_flush_strength` is an
         * upper bound on the result. */
        while (rank_mask && best < non_flush_strength) {
            int rank = find_highest_bit(rank_mask);
            int card = 4 * rank + suit;
            best = max_int(best, lookup_strength(table, key - pe_card_key[card],
                                                 suit_mask - pe_card_suit_mask[card]));
            rank_mask ^= 1u << rank;
        }
    }
    return best;
}

/* Badugi depends on every suit, so its index is that of the combination of cards. */
int pe_lookup_badugi(const Table *table, uint64_t key, uint64_t suit_mask) {
    uint32_t index = 0;
    int natural_count = 0;
    for (; suit_mask; suit_mask &= suit_mask - 1)
        index += pe_binomial[find_lowest_bit(suit_mask)][++natural_count];
    unsigned wild_count = count_wilds(get_wild_code(key));
    return table->by_badugi_cards[pe_badugi_offset[wild_count][natural_count] + index];
}

int pe_lookup(int table_id, uint64_t key, uint64_t suit_mask) {
    return lookup_strength(pe_tables[table_id], key, suit_mask);
}

/* An exhaustive search over subsets. Subsets of the board are queued, and draining the queue
 * combines each with every subset of `hole_subset_size` hole cards. In a use of PE_ANY_MIX, that
 * size is 0 and the queued subsets include the hole cards. */
enum { QUEUE_CAPACITY = 64 };
typedef struct {
    const Table *table;
    const EncodedCards *hole_cards;
    int hole_count, hole_subset_size, queue_length, best_strength;
    uint64_t queued_keys[QUEUE_CAPACITY], queued_masks[QUEUE_CAPACITY];
} Search;

/* Return the best strength of the cards in `key` and `suit_mask` with any queued subset. */
static ALWAYS_INLINE int search_queue(const Search *search, uint64_t key, uint64_t suit_mask) {
    int best = 0;
    for (int i = 0; i < search->queue_length; i++)
        best = max_int(best, lookup_strength(search->table, key + search->queued_keys[i],
                                             suit_mask + search->queued_masks[i]));
    return best;
}

/* Return the best search_queue with any `add_count` of the first `hole_count` hole cards. */
static int search_hole_subsets(const Search *search, uint64_t key, uint64_t suit_mask,
                               int hole_count, int add_count) {
    if (add_count == 0) return search_queue(search, key, suit_mask);
    int best = 0;
    for (int i = add_count - 1; i < hole_count; i++) {
        uint64_t next_key = key + search->hole_cards[i].key;
        uint64_t next_mask = suit_mask + search->hole_cards[i].suit_mask;
        int strength = add_count == 1
                           ? search_queue(search, next_key, next_mask) /* saves a call */
                           : search_hole_subsets(search, next_key, next_mask, i, add_count - 1);
        best = max_int(best, strength);
    }
    return best;
}

static void drain_queue(Search *search) {
    int strength = search_hole_subsets(search, 0, 0, search->hole_count, search->hole_subset_size);
    search->best_strength = max_int(search->best_strength, strength);
    search->queue_length = 0;
}

static ALWAYS_INLINE void enqueue_subset(Search *search, uint64_t key, uint64_t suit_mask) {
    search->queued_keys[search->queue_length] = key;
    search->queued_masks[search->queue_length] = suit_mask;
    if (++search->queue_length == QUEUE_CAPACITY) drain_queue(search);
}

/* Enqueue `key` and `suit_mask` minus each choice of `drop_count` of the first `card_count`
 * `cards`. */
static void enqueue_subsets(Search *search, uint64_t key, uint64_t suit_mask,
                            const EncodedCards *cards, int card_count, int drop_count) {
    if (drop_count <= 0) {
        enqueue_subset(search, key, suit_mask);
        return;
    }
    for (int i = drop_count - 1; i < card_count; i++) {
        uint64_t next_key = key - cards[i].key;
        uint64_t next_mask = suit_mask - cards[i].suit_mask;
        if (drop_count == 1) enqueue_subset(search, next_key, next_mask); /* saves a call */
        else enqueue_subsets(search, next_key, next_mask, cards, i, drop_count - 1);
    }
}

/* Enqueue `chosen_mask` with each choice of one card from every suit in `suit_mask`, starting at
 * `suit`. One of these choices contains the best badugi of natural cards. */
static void enqueue_one_per_suit(Search *search, uint64_t chosen_mask, uint64_t suit_mask,
                                 int suit) {
    uint64_t candidates = suit < 4 ? suit_mask & (uint64_t)ALL_RANKS_MASK << RANK_COUNT * suit : 0;
    if (suit == 4) enqueue_subset(search, 0, chosen_mask);
    else if (!candidates) enqueue_one_per_suit(search, chosen_mask, suit_mask, suit + 1);
    for (; candidates; candidates &= candidates - 1) {
        uint64_t lowest_bit = candidates & (0 - candidates);
        enqueue_one_per_suit(search, chosen_mask | lowest_bit, suit_mask, suit + 1);
    }
}

/* Search every subset of `cards`, whose sums are `key` and `suit_mask`. */
static ALWAYS_INLINE void search_any_mix(Search *search, uint64_t key, uint64_t suit_mask,
                                         const EncodedCards *cards, int card_count) {
    const Table *table = search->table;
    int hand_size = table->rule->size;
    int lookup_size = table->by_badugi_cards ? hand_size : MAX_KEY_CARDS;
    if (card_count <= lookup_size) {
        int strength = lookup_strength(table, key, suit_mask);
        search->best_strength = max_int(search->best_strength, strength);
        return;
    }
    int are_all_natural = 1;
    for (int i = 0; table->by_badugi_cards && i < card_count; i++)
        are_all_natural &= cards[i].suit_mask != 0;
    if (table->by_badugi_cards && are_all_natural) {
        enqueue_one_per_suit(search, 0, suit_mask, 0);
    } else {
        /* Either size of subset finds the best hand, so use the size that has fewer subsets. */
        const uint32_t *counts = pe_binomial[card_count];
        int subset_size = counts[lookup_size] < counts[hand_size] ? lookup_size : hand_size;
        enqueue_subsets(search, key, suit_mask, cards, card_count, card_count - subset_size);
    }
}

static ALWAYS_INLINE void add_encoded(EncodedCards *sum, EncodedCards card) {
    sum->key += card.key;
    sum->suit_mask += card.suit_mask;
}

/* Initialize `search`, encode `hole_cards` into `encoded`, and return their sum. */
static ALWAYS_INLINE EncodedCards start_search(Search *search, int table_id, EncodedCards *encoded,
                                               const uint8_t *hole_cards, int hole_count,
                                               uint64_t wild_mask, uint64_t bug_mask) {
    EncodedCards sum = {0, 0};
    assert(hole_count <= PE_MAX_HAND);
    for (int i = 0; i < hole_count; i++) {
        encoded[i] = encode_card(hole_cards[i], wild_mask, bug_mask);
        add_encoded(&sum, encoded[i]);
    }
    search->table = pe_tables[table_id];
    search->hole_cards = encoded;
    search->hole_count = hole_count;
    search->hole_subset_size = 0;
    search->queue_length = 0;
    search->best_strength = 0;
    return sum;
}

int pe_evaluate_any_mix(int table_id, const uint8_t *cards, int card_count, int64_t wild_mask,
                        int64_t bug_mask) {
    EncodedCards encoded[PE_MAX_HAND];
    Search search;
    EncodedCards sum =
        start_search(&search, table_id, encoded, cards, card_count, wild_mask, bug_mask);
    search_any_mix(&search, sum.key, sum.suit_mask, encoded, card_count);
    if (search.queue_length) drain_queue(&search);
    return search.best_strength;
}

int pe_evaluate_plan(const PePlan *plan, const uint8_t *hole_cards, int hole_count,
                     const uint8_t *board_cards, int board_count, int64_t extra_wild_mask,
                     int chosen_use) {
    uint64_t wild_mask = plan->wild_mask | extra_wild_mask;
    EncodedCards encoded[2 * PE_MAX_HAND]; /* the hole cards, and then one use's board cards */
    Search search;
    const EncodedCards hole_sum = start_search(&search, plan->table_id, encoded, hole_cards,
                                               hole_count, wild_mask, plan->bug_mask);
    const PeUse *use = plan->uses + (chosen_use ? chosen_use - 1 : 0);
    for (int remaining_count = chosen_use ? 1 : plan->use_count; remaining_count--; use++) {
        int is_any_mix = use->hole_count == PE_ANY_MIX;
        int hole_subset_size = 0;
        if (!is_any_mix)
            hole_subset_size = use->hole_count < hole_count ? use->hole_count : hole_count;
        if (hole_subset_size != search.hole_subset_size && search.queue_length)
            drain_queue(&search);
        search.hole_subset_size = hole_subset_size;

        EncodedCards sum = {is_any_mix ? hole_sum.key : 0, is_any_mix ? hole_sum.suit_mask : 0};
        int card_count = hole_count;
        for (int i = 0; i < use->size; i++) {
            int position = use->positions[i];
            unsigned card = position < board_count ? board_cards[position] : PE_ABSENT;
            if (card == PE_UNKNOWN || card == PE_ABSENT) continue;
            encoded[card_count] = encode_card(card, wild_mask, plan->bug_mask);
            add_encoded(&sum, encoded[card_count]);
            card_count++;
        }
        if (card_count < plan->min_card_count) continue;
        if (is_any_mix) {
            search_any_mix(&search, sum.key, sum.suit_mask, encoded, card_count);
        } else {
            int face_up_count = card_count - hole_count;
            int drop_count = face_up_count - (search.table->rule->size - use->hole_count);
            enqueue_subsets(&search, sum.key, sum.suit_mask, encoded + hole_count, face_up_count,
                            drop_count);
        }
    }
    if (search.queue_length) drain_queue(&search);
    return search.best_strength < plan->min_strength ? 0 : search.best_strength;
}

void pe_evaluate_plan_rows(const PePlan *plan, const uint8_t *cards, int64_t row_count, int width,
                           int hole_count, uint16_t *strengths) {
    for (; row_count--; cards += width)
        *strengths++ = (uint16_t)pe_evaluate_plan(plan, cards, hole_count, cards + hole_count,
                                                  width - hole_count, 0, 0);
}

static EncodedCards encode_natural_cards(const uint8_t *cards, int card_count) {
    EncodedCards sum = {0, 0};
    for (int i = 0; i < card_count; i++) {
        sum.key += pe_card_key[cards[i]];
        sum.suit_mask += pe_card_suit_mask[cards[i]];
    }
    return sum;
}

void pe_lookup_product(int table_id, const uint8_t *hands, int hand_count, int hand_width,
                       const uint8_t *boards, int board_count, int board_width,
                       uint16_t *strengths) {
    EncodedCards hand_sums[PE_MAX_PRODUCT_HANDS];
    assert(hand_count <= PE_MAX_PRODUCT_HANDS);
    for (int i = 0; i < hand_count; i++)
        hand_sums[i] = encode_natural_cards(hands + i * hand_width, hand_width);
    for (int row = 0; row < board_count; row++) {
        EncodedCards board = encode_natural_cards(boards + row * board_width, board_width);
        for (int i = 0; i < hand_count; i++)
            *strengths++ =
                (uint16_t)lookup_strength(pe_tables[table_id], board.key + hand_sums[i].key,
                                          board.suit_mask + hand_sums[i].suit_mask);
    }
}
