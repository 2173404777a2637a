/* Validates that cards are distinct and in the deck. */
#include "internal.h"

int64_t pe_remove_cards(int64_t unseen_mask, const uint8_t *cards, int card_count,
                        int skipped_card) {
    uint64_t remaining_mask = (uint64_t)unseen_mask;
    uint64_t invalid_mask = 0;
    for (int i = 0; i < card_count; i++) {
        if (cards[i] == skipped_card) continue;
        /* No deck has the bit of PE_UNKNOWN, so it stands for every byte that is not a card. */
        uint64_t card_bit = (uint64_t)1 << (cards[i] < PE_UNKNOWN ? cards[i] : PE_UNKNOWN);
        invalid_mask |= card_bit & ~remaining_mask;
        remaining_mask &= ~card_bit;
    }
    return invalid_mask ? -1 : (int64_t)remaining_mask;
}

int64_t pe_find_invalid_row(int64_t deck_mask, const uint8_t *cards, int64_t row_count, int width,
                            int required_count) {
    /* The top bit stands for padding, so that repeated padding carries out of the sum. */
    const uint64_t absent_bit = (uint64_t)1 << 63;
    uint64_t card_bits[CARD_TABLE_SIZE];
    for (int card = 0; card < CARD_TABLE_SIZE; card++) card_bits[card] = INVALID_CARD_BIT;
    for (int card = 0; card < PE_UNKNOWN; card++)
        if (deck_mask >> card & 1) card_bits[card] = (uint64_t)1 << card;
    card_bits[PE_ABSENT] = absent_bit;

    for (int64_t row = 0; row < row_count; row++, cards += width) {
        uint64_t bit_sum = 0;
        uint64_t bit_union = 0;
        for (int i = 0; i < required_count; i++) {
            bit_sum += card_bits[cards[i]];
            bit_union |= card_bits[cards[i]];
        }
        if (bit_union & absent_bit) return row;
        for (int i = required_count; i < width; i++) {
            bit_sum += card_bits[cards[i]];
            bit_union |= card_bits[cards[i]];
        }
        int has_repeat = ((bit_sum ^ bit_union) & ~absent_bit) != 0; /* it carries in the sum */
        if (has_repeat || bit_union & INVALID_CARD_BIT) return row;
    }
    return -1;
}
