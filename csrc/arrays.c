/* Validates and evaluates one hand in an array of any integer type, for users' compiled code. */
#include "internal.h"

static NEVER_INLINE int evaluate_general(int table_id, const char *items, int64_t item_count,
                                         int64_t stride, int item_size, int is_signed) {
    const PeRule *rule = pe_tables[table_id]->rule;
    uint8_t cards[PE_MAX_HAND];
    int card_count = 0;
    for (; item_count-- > 0; items += stride) {
        int64_t card = read_integer(items, item_size, is_signed);
        int is_absent = is_signed ? card == -1 : item_size == 1 && card == PE_ABSENT;
        if (is_absent) continue;
        if (card < 4 * rule->min_rank || card >= PE_JOKER || card_count == PE_MAX_HAND) return -1;
        cards[card_count++] = (uint8_t)card;
    }
    if (card_count < rule->size) return -1;
    if (pe_remove_cards(INT64_MAX, cards, card_count, NO_SKIPPED_CARD) < 0) return -1;
    return pe_evaluate_any_mix(table_id, cards, card_count, 0, 0);
}

/* The fast path for seven cards in the high ranking, unless one is padding or is invalid. */
static ALWAYS_INLINE int evaluate_seven(const uint8_t *cards) {
    EncodedCards sum;
    if (!sum_cards(pe_standard_card_table, cards, MAX_KEY_CARDS, &sum))
        return evaluate_general(PE_HIGH, (const char *)cards, MAX_KEY_CARDS, 1, 1, 0);
    return lookup_poker_strength(pe_tables[PE_HIGH], sum.key, sum.suit_mask, 0);
}

static ALWAYS_INLINE int evaluate_seven_items(const char *items, int64_t stride, int item_size,
                                              int is_signed) {
    uint8_t cards[MAX_KEY_CARDS];
    UNROLL for (int i = 0; i < MAX_KEY_CARDS; i++) {
        uint64_t card = (uint64_t)read_integer(items + i * stride, item_size, 0);
        if (card >= PE_JOKER)
            return evaluate_general(PE_HIGH, items, MAX_KEY_CARDS, stride, item_size, is_signed);
        cards[i] = (uint8_t)card;
    }
    return evaluate_seven(cards);
}

static NEVER_INLINE int evaluate_seven_strided(const char *items, int64_t stride, int item_size,
                                               int is_signed) {
    return item_size == 8 ? evaluate_seven_items(items, stride, 8, is_signed)
                          : evaluate_seven_items(items, stride, item_size, is_signed);
}

/* Only the case of seven contiguous bytes is inlined, so that it needs to save no registers. */
int pe_evaluate_array(int table_id, intptr_t address, int64_t item_count, int64_t stride,
                      int item_size, int is_signed) {
    const char *items = (const char *)address;
    if (table_id != PE_HIGH || item_count != MAX_KEY_CARDS)
        return evaluate_general(table_id, items, item_count, stride, item_size, is_signed);
    if (stride != 1 || item_size != 1)
        return evaluate_seven_strided(items, stride, item_size, is_signed);
    return evaluate_seven((const uint8_t *)items);
}
