/* Builds the card keys, and the perfect hash from a key to the index of its rank multiset. Indices
 * come from the combinatorial number system. Nothing here depends on the ranking. */
#include "internal.h"

#define ONE_CARD ((uint64_t)1 << PE_COUNT_SHIFT)
#define ONE_OF_EVERY_SUIT ((uint64_t)0x1111 << PE_SUIT_SHIFT)

/* The low half of a key counts this many ranks, and the high half counts the other six. */
enum { LOW_RANK_COUNT = 7 };

/* 5^6. The high half also counts the cards in the low half, because its terms of the sum in
 * pe_compute_multiset_index depend on that count. */
enum { LOW_CARD_UNIT = 15625 };

uint64_t pe_card_key[PE_SYMBOL_COUNT], pe_card_suit_mask[PE_SYMBOL_COUNT];
const uint64_t pe_wild_key = ONE_CARD + ONE_OF_EVERY_SUIT + ((uint64_t)1 << PE_WILD_SHIFT);
const uint64_t pe_bug_key = ONE_CARD + ONE_OF_EVERY_SUIT + ((uint64_t)BUG_CODE << PE_WILD_SHIFT);
WordPair pe_standard_card_table[CARD_TABLE_SIZE];
uint32_t pe_low_index[131072], pe_high_index[131072];
uint32_t pe_binomial[NATURAL_CARD_COUNT + 1][MAX_KEY_CARDS + 1];
uint32_t pe_multiset_offset[MAX_KEY_CARDS + 2];
uint32_t pe_wild_offset[WILD_CODE_COUNT + 1];
uint32_t pe_badugi_offset[BADUGI_SIZE + 1][BADUGI_SIZE + 2];

uint32_t pe_compute_multiset_index(const uint8_t *sorted_ranks, int rank_count) {
    uint32_t index = pe_multiset_offset[rank_count];
    for (int i = 0; i < rank_count; i++) index += pe_binomial[sorted_ranks[i] + i][i + 1];
    return index;
}

/* Advance to the next multiset in index order, starting from all zeros. Return 0 at the end. */
int pe_advance_multiset(uint8_t *sorted_ranks, int rank_count) {
    for (int i = 0; i < rank_count; i++) {
        int max_rank = i + 1 < rank_count ? sorted_ranks[i + 1] : ACE;
        if (sorted_ranks[i] < max_rank) {
            sorted_ranks[i]++;
            return 1;
        }
        sorted_ranks[i] = 0;
    }
    return 0;
}

static void build_card_keys(void) {
    uint64_t rank_unit = 1;
    for (int rank = 0; rank < RANK_COUNT; rank++, rank_unit *= 5) {
        if (rank == LOW_RANK_COUNT) rank_unit = (uint64_t)1 << PE_HALF_BITS;
        uint64_t key = ONE_CARD + rank_unit;
        if (rank < LOW_RANK_COUNT) key += (uint64_t)LOW_CARD_UNIT << PE_HALF_BITS;
        pe_card_key[PE_SUITLESS + rank] = key;
        for (int suit = 0; suit < 4; suit++) {
            pe_card_key[4 * rank + suit] = key + ((uint64_t)1 << (PE_SUIT_SHIFT + 4 * suit));
            pe_card_suit_mask[4 * rank + suit] = (uint64_t)1 << (RANK_COUNT * suit + rank);
        }
    }
}

void pe_fill_card_table(WordPair *card_table, uint64_t deck_mask, uint64_t wild_mask,
                        uint64_t bug_mask) {
    for (unsigned card = 0; card < CARD_TABLE_SIZE; card++) {
        card_table[card][CARD_BIT_WORD] = INVALID_CARD_BIT;
        card_table[card][CARD_KEY_WORD] = 0;
        if (card >= PE_UNKNOWN || !(deck_mask >> card & 1)) continue;
        card_table[card][CARD_BIT_WORD] =
            card < PE_JOKER ? pe_card_suit_mask[card] : (uint64_t)1 << card;
        card_table[card][CARD_KEY_WORD] = encode_card(card, wild_mask, bug_mask).key;
    }
}

/* Fill pe_low_index and pe_high_index for every multiset of `card_count` ranks. */
static void build_perfect_hash(int card_count) {
    uint8_t ranks[MAX_KEY_CARDS + 1] = {0}; /* the extra element avoids a false warning from GCC */
    uint32_t index = pe_multiset_offset[card_count];
    do {
        uint64_t key = 0;
        uint32_t low_terms = 0;
        int is_possible = 1; /* no rank occurs five times */
        for (int i = 0; i < card_count; i++) {
            key += pe_card_key[PE_SUITLESS + ranks[i]];
            if (ranks[i] < LOW_RANK_COUNT) low_terms += pe_binomial[ranks[i] + i][i + 1];
            if (i >= 4 && ranks[i] == ranks[i - 4]) is_possible = 0;
        }
        if (is_possible) {
            pe_low_index[key & KEY_HALF_MASK] = low_terms;
            pe_high_index[key >> PE_HALF_BITS & KEY_HALF_MASK] = index - low_terms;
        }
        index++;
    } while (pe_advance_multiset(ranks, card_count));
}

/* Pascal's triangle. */
static void build_binomials(void) {
    pe_binomial[0][0] = 1;
    for (int n = 1; n <= NATURAL_CARD_COUNT; n++) {
        pe_binomial[n][0] = 1;
        for (int k = 1; k <= MAX_KEY_CARDS; k++)
            pe_binomial[n][k] = pe_binomial[n - 1][k - 1] + pe_binomial[n - 1][k];
    }
}

/* Each array of offsets is a prefix sum of subtable sizes, so its last entry is their total. */
static void build_offsets(void) {
    for (int size = 0; size <= MAX_KEY_CARDS; size++)
        pe_multiset_offset[size + 1] = pe_multiset_offset[size] + pe_binomial[ACE + size][size];

    for (int code = 0; code < WILD_CODE_COUNT; code++) {
        int max_natural_count = MAX_KEY_CARDS - (int)count_wilds(code);
        pe_wild_offset[code + 1] = pe_wild_offset[code];
        if (max_natural_count >= 0)
            pe_wild_offset[code + 1] += pe_multiset_offset[max_natural_count + 1];
    }

    uint32_t offset = 0;
    for (int wild_count = 0; wild_count <= BADUGI_SIZE; wild_count++) {
        for (int natural_count = 0; natural_count <= BADUGI_SIZE + 1; natural_count++) {
            pe_badugi_offset[wild_count][natural_count] = offset;
            if (natural_count + wild_count <= BADUGI_SIZE)
                offset += pe_binomial[NATURAL_CARD_COUNT][natural_count];
        }
    }
}

void pe_build_index(void) {
    if (pe_binomial[0][0]) return; /* already built */
    build_binomials();
    build_offsets();
    build_card_keys();
    pe_fill_card_table(pe_standard_card_table, ((uint64_t)1 << NATURAL_CARD_COUNT) - 1, 0, 0);
    for (int count = 0; count <= MAX_KEY_CARDS; count++) build_perfect_hash(count);
}
