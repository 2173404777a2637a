/* The rules of every ranking, for hands of at most `size` cards. tables.c tabulates them.
 *
 * A rank runs from 0 for a deuce to 12 for an ace. A face is the value that hands are compared by:
 * 2 to 14, or 1 for a low ace. */
#include "internal.h"

enum { LOW_ACE_FACE = 1, HIGH_ACE_FACE = 14, MISSING_FACE = 15 };

const PeRule pe_rules[PE_RANKING_COUNT] = {
    [PE_HIGH] = {.size = 5, .has_flushes = 1},
    [PE_SHORT_DECK] = {.size = 5, .has_flushes = 1, .min_rank = 4,
                       .swapped_categories = {{FLUSH, FULL_HOUSE}}},
    [PE_SHORT_DECK_TRIPS] = {.size = 5, .has_flushes = 1, .min_rank = 4,
                             .swapped_categories = {{FLUSH, FULL_HOUSE}, {TRIPS, STRAIGHT}}},
    [PE_ACE_TO_FIVE] = {.size = 5, .is_low = 1, .is_ace_low = 1},
    [PE_ACE_TO_SIX] = {.size = 5, .is_low = 1, .is_ace_low = 1, .has_flushes = 1},
    [PE_DEUCE_TO_SEVEN] = {.size = 5, .is_low = 1, .has_flushes = 1},
    [PE_EIGHT_OR_BETTER] = {.size = 5, .is_low = 1, .is_ace_low = 1, .max_face = 8},
    [PE_BADUGI] = {.size = 4, .is_low = 1, .is_ace_low = 1, .is_badugi = 1},
    [PE_BADUGI_ACE_HIGH] = {.size = 4, .is_low = 1, .is_badugi = 1},
    [PE_THREE_CARD] = {.size = 3, .has_flushes = 1, .swapped_categories = {{TRIPS, FLUSH}}},
    [PE_THREE_CARD_LOW] = {.size = 3, .is_low = 1, .is_ace_low = 1},
};

static int get_face(int rank, int is_ace_low) {
    return rank == ACE && is_ace_low ? LOW_ACE_FACE : rank + 2;
}

/* Return a value in the layout of pe_get_value. */
static uint32_t pack_value(int is_low, int category_order, int category, const int *faces,
                           int face_count) {
    uint32_t sort_key = (uint32_t)category_order;
    for (int i = 0; i < 5; i++) sort_key = sort_key << 4 | (i < face_count ? faces[i] : 0);
    if (is_low) sort_key ^= 0xFFFFFF;
    return sort_key << 4 | (uint32_t)category;
}

/* Return the category that the sizes of a hand's two largest groups of equal rank give it. */
static int classify_groups(int first_size, int second_size) {
    if (first_size == 5) return FIVE_OF_A_KIND;
    if (first_size == 4) return QUADS;
    if (first_size == 3) return second_size == 2 ? FULL_HOUSE : TRIPS;
    if (first_size == 2) return second_size == 2 ? TWO_PAIR : PAIR;
    return HIGH_CARD;
}

/* Return whether distinct, descending `faces` are a straight. Move a wheel's ace to the end. */
static int match_straight(const PeRule *rule, int *faces) {
    int last_index = rule->size - 1;
    int wheel_top_face = rule->min_rank + 1 + last_index;
    if (!rule->is_low && faces[0] == HIGH_ACE_FACE && faces[1] == wheel_top_face) {
        for (int i = 0; i < last_index; i++) faces[i] = faces[i + 1];
        faces[last_index] = LOW_ACE_FACE;
        return 1;
    }
    return faces[0] - faces[last_index] == last_index;
}

/* Return the index of `category` in the order of `rule`. */
static int get_category_order(const PeRule *rule, int category) {
    int order = category;
    for (int i = 0; i < 2; i++) {
        const int *pair = rule->swapped_categories[i];
        if (category == pair[0]) order = pair[1];
        if (category == pair[1]) order = pair[0];
    }
    return order;
}

/* Return the packed value of a natural hand, or 0 if it is impossible or does not qualify. */
uint32_t pe_compute_poker_value(const PeRule *rule, const uint8_t *sorted_ranks, int card_count,
                                int is_suited) {
    if (card_count == 0 || sorted_ranks[0] < rule->min_rank) return 0;
    int counts[HIGH_ACE_FACE + 1] = {0};
    for (int i = 0; i < card_count; i++) counts[get_face(sorted_ranks[i], rule->is_ace_low)]++;

    /* Order the faces by group size and then by value. */
    int faces[5] = {0};
    int face_count = 0;
    int missing_count = rule->size - card_count;
    for (int group_size = card_count; group_size > 0; group_size--) {
        /* A missing card counts as a low's worst kicker, and those are compared from the top. */
        if (group_size == 1 && rule->is_low)
            for (int i = 0; i < missing_count; i++) faces[face_count++] = MISSING_FACE;
        for (int face = HIGH_ACE_FACE; face > 0; face--)
            for (int i = 0; counts[face] == group_size && i < group_size; i++)
                faces[face_count++] = face;
    }

    int first_size = faces[0] < MISSING_FACE ? counts[faces[0]] : 1;
    int has_second_group = first_size < face_count && faces[first_size] < MISSING_FACE;
    int second_size = has_second_group ? counts[faces[first_size]] : 1;
    int category = classify_groups(first_size, second_size);
    if (rule->is_low && category == FIVE_OF_A_KIND) return 0;
    if (rule->max_face && (category != HIGH_CARD || faces[0] > rule->max_face)) return 0;

    if (rule->has_flushes && missing_count == 0 && category == HIGH_CARD) {
        if (match_straight(rule, faces)) category = is_suited ? STRAIGHT_FLUSH : STRAIGHT;
        else if (is_suited) category = FLUSH;
    }
    int category_order = get_category_order(rule, category) + 1; /* so that no value is 0 */
    return pack_value(rule->is_low, category_order, category, faces, face_count);
}

/* Return the packed value of cards of distinct suits, whose category is the number of cards. Each
 * wild card plays as the lowest missing rank. */
uint32_t pe_compute_badugi_value(const PeRule *rule, unsigned rank_mask, int wild_count) {
    /* Rotate a low ace to bit 0. */
    if (rule->is_ace_low) rank_mask = (rank_mask << 1 | rank_mask >> ACE) & ALL_RANKS_MASK;
    int min_face = rule->is_ace_low ? LOW_ACE_FACE : 2;
    while (wild_count--) rank_mask |= rank_mask + 1; /* sets the lowest clear bit */
    int faces[5];
    int face_count = 0;
    for (int bit_index = ACE; bit_index >= 0; bit_index--)
        if (rank_mask >> bit_index & 1) faces[face_count++] = bit_index + min_face;
    return face_count ? pack_value(1, 5 - face_count, face_count, faces, face_count) : 0;
}
