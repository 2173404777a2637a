/* Compares each vector path of this CPU with the portable path, for targets that have no Python. */
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

enum { ROW_COUNT = 200000 };
static const int64_t SEVENS_AND_ONE_JACK = (int64_t)15 << 20 | (int64_t)1 << 39;
static uint8_t cards[ROW_COUNT * MAX_KEY_CARDS];
static uint16_t expected[ROW_COUNT], actual[ROW_COUNT];

static void deal_rows(int width, int min_card) {
    for (int row = 0; row < ROW_COUNT; row++) {
        uint8_t *hand = cards + row * width;
        int card_count = 0;
        while (card_count < width) {
            uint8_t card = (uint8_t)(min_card + rand() % (NATURAL_CARD_COUNT - min_card));
            if (!memchr(hand, card, card_count)) hand[card_count++] = card;
        }
    }
}

/* Return whether `path` gives the portable path's strengths, and finds an invalid row. */
static int check_path(int path, int table_id, int width, int64_t wild_mask) {
    int min_card = 4 * pe_rules[table_id].min_rank;
    uint64_t deck_mask = (((uint64_t)1 << NATURAL_CARD_COUNT) - 1) >> min_card << min_card;
    const PePlan plan = {.deck_mask = (int64_t)deck_mask, .wild_mask = wild_mask, .table_id = table_id};
    int invalid_row = rand() % ROW_COUNT;
    deal_rows(width, min_card);
    if (pe_evaluate_batch(PE_PORTABLE, &plan, cards, ROW_COUNT, width, expected) != -1) return 0;
    if (pe_evaluate_batch(path, &plan, cards, ROW_COUNT, width, actual) != -1) return 0;
    if (memcmp(expected, actual, sizeof actual)) return 0;

    uint8_t *invalid_hand = cards + invalid_row * width;
    invalid_hand[0] = invalid_hand[1];
    if (pe_evaluate_batch(path, &plan, cards, ROW_COUNT, width, actual) != invalid_row) return 0;
    invalid_hand[0] = PE_JOKER;
    return pe_evaluate_batch(path, &plan, cards, ROW_COUNT, width, actual) == invalid_row;
}

int main(void) {
    int passed_count = 0;
    int failed_count = 0;
    for (int path = PE_PORTABLE + 1; path < PE_PATH_COUNT; path++) {
        if (!pe_has_path(path)) continue;
        for (int table_id = 0; table_id < PE_RANKING_COUNT; table_id++) {
            if (!pe_build_table(table_id)) return EXIT_FAILURE;
            for (int width = pe_rules[table_id].size; width <= MAX_KEY_CARDS; width++) {
                if (!pe_tables[table_id]->by_width[width]) continue;
                for (int has_wilds = 0; has_wilds <= 1; has_wilds++) {
                    int64_t wild_mask = has_wilds ? SEVENS_AND_ONE_JACK : 0;
                    if (check_path(path, table_id, width, wild_mask)) passed_count++;
                    else failed_count++;
                }
            }
        }
    }
    printf("%d passed, %d failed\n", passed_count, failed_count);
    return failed_count || !passed_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
