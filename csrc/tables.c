/* Builds a ranking's lookup tables by dynamic programming. rules.c gives the base case, a natural
 * hand of at most `size` cards. A hand with a wild card is its best substitution, and a longer hand
 * is the best of the hands with one card fewer. */
#include <stdlib.h>

#include "internal.h"

enum {
    CATEGORY_MASK = 15, /* of a packed value */
    FLUSH_ENTRY_COUNT = (MAX_KEY_CARDS + 1) * RANK_MASK_COUNT,
    MAX_VECTOR_WIDTHS = 3 /* five, six and seven cards */
};

Table *pe_tables[2 * PE_RANKING_COUNT];

static int compare_values(const void *left_pointer, const void *right_pointer) {
    uint32_t left = *(const uint32_t *)left_pointer;
    uint32_t right = *(const uint32_t *)right_pointer;
    return (left > right) - (left < right);
}

/* Return the strength that has the packed `value`, or 0 if there is none. */
static uint16_t find_strength(const Table *table, uint32_t value) {
    const uint32_t *match =
        bsearch(&value, table->values, table->max_strength + 1, sizeof value, compare_values);
    return match ? (uint16_t)(match - table->values) : 0;
}

/* Write the ranks of `rank_mask` in ascending order, and return their count. */
static int unpack_ranks(unsigned rank_mask, uint8_t *ranks) {
    int rank_count = 0;
    for (; rank_mask; rank_mask &= rank_mask - 1)
        ranks[rank_count++] = (uint8_t)find_lowest_bit(rank_mask);
    return rank_count;
}

static void append_value(Table *table, uint32_t value) {
    if (value) table->values[++table->max_strength] = value;
}

/* Fill `values` with every distinct hand, in ascending order. A strength is an index into it. */
static void fill_values(Table *table, int min_card_count) {
    const PeRule *rule = table->rule;
    int is_badugi = rule->is_badugi;
    for (unsigned rank_mask = 0; rank_mask < RANK_MASK_COUNT; rank_mask++) {
        uint8_t ranks[RANK_COUNT];
        int card_count = unpack_ranks(rank_mask, ranks);
        if (is_badugi && card_count <= rule->size)
            append_value(table, pe_compute_badugi_value(rule, rank_mask, 0));
        if (rule->has_flushes && card_count == rule->size)
            append_value(table, pe_compute_poker_value(rule, ranks, card_count, 1));
    }
    if (!is_badugi) {
        for (int card_count = min_card_count; card_count <= rule->size; card_count++) {
            uint8_t ranks[MAX_KEY_CARDS] = {0};
            do {
                append_value(table, pe_compute_poker_value(rule, ranks, card_count, 0));
            } while (pe_advance_multiset(ranks, card_count));
        }
    }
    qsort(table->values, table->max_strength + 1, sizeof(uint32_t), compare_values);
}

/* Return the best strength of `ranks` with one more rank, in a `subtable` of one wild card fewer.
 * In a high ranking, a bug plays only as an ace or to complete a straight. */
static uint16_t find_best_substitution(const Table *table, const uint16_t *subtable,
                                       const uint8_t *ranks, int rank_count, int is_bug) {
    uint16_t best = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        uint8_t extended[MAX_KEY_CARDS];
        memcpy(extended, ranks, rank_count);
        int insert_index = rank_count;
        for (; insert_index && extended[insert_index - 1] > rank; insert_index--)
            extended[insert_index] = extended[insert_index - 1];
        extended[insert_index] = (uint8_t)rank;
        uint16_t strength = subtable[pe_compute_multiset_index(extended, rank_count + 1)];
        if (!is_bug || table->rule->is_low || rank == ACE ||
            (table->values[strength] & CATEGORY_MASK) == STRAIGHT)
            best = max_uint16(best, strength);
    }
    return best;
}

/* Return the best strength of `ranks` without one of them. */
static uint16_t find_best_removal(const uint16_t *subtable, const uint8_t *ranks, int rank_count) {
    if (rank_count == 0) return 0;
    uint32_t index = pe_compute_multiset_index(ranks + 1, rank_count - 1);
    uint16_t best = subtable[index];
    for (int i = 1; i < rank_count; i++) {
        /* Removing rank i in place of rank i - 1 changes one term of the index. */
        index += pe_binomial[ranks[i - 1] + i - 1][i] - pe_binomial[ranks[i] + i - 1][i];
        best = max_uint16(best, subtable[index]);
    }
    return best;
}

/* Fill the subtable of `by_multiset` for `wild_code`. Those for smaller codes must be filled. */
static void fill_multisets(Table *table, int wild_code) {
    int wild_count = wild_code % BUG_CODE;
    int bug_count = wild_code / BUG_CODE;
    uint16_t *subtable = table->by_multiset + pe_wild_offset[wild_code];
    const uint16_t *one_wild_fewer =
        wild_count ? table->by_multiset + pe_wild_offset[wild_code - 1] : NULL;
    const uint16_t *one_bug_fewer =
        bug_count ? table->by_multiset + pe_wild_offset[wild_code - BUG_CODE] : NULL;
    uint32_t index = 0;
    for (int rank_count = 0; rank_count + wild_count + bug_count <= MAX_KEY_CARDS; rank_count++) {
        uint8_t ranks[MAX_KEY_CARDS] = {0};
        do {
            uint16_t best;
            if (rank_count + wild_count + bug_count > table->rule->size) {
                best = find_best_removal(subtable, ranks, rank_count);
                if (wild_count) best = max_uint16(best, one_wild_fewer[index]);
                if (bug_count) best = max_uint16(best, one_bug_fewer[index]);
            } else if (wild_code) {
                int is_bug = wild_count == 0;
                const uint16_t *source = is_bug ? one_bug_fewer : one_wild_fewer;
                best = find_best_substitution(table, source, ranks, rank_count, is_bug);
            } else {
                uint32_t value = pe_compute_poker_value(table->rule, ranks, rank_count, 0);
                best = find_strength(table, value);
            }
            subtable[index++] = best;
        } while (pe_advance_multiset(ranks, rank_count));
    }
}

/* Fill the subtable of `by_flush_ranks` for `wild_count`. Those for fewer must be filled. */
static void fill_flushes(Table *table, int wild_count) {
    uint16_t *subtable = table->by_flush_ranks + wild_count * RANK_MASK_COUNT;
    const uint16_t *one_wild_fewer = wild_count ? subtable - RANK_MASK_COUNT : NULL;
    for (unsigned rank_mask = 0; rank_mask < RANK_MASK_COUNT; rank_mask++) {
        uint8_t ranks[RANK_COUNT];
        int rank_count = unpack_ranks(rank_mask, ranks);
        int spare_count = rank_count + wild_count - table->rule->size;
        uint16_t best = 0;
        if (spare_count > 0) {
            for (int i = 0; i < rank_count; i++)
                best = max_uint16(best, subtable[rank_mask ^ 1u << ranks[i]]);
            if (wild_count) best = max_uint16(best, one_wild_fewer[rank_mask]);
        } else if (spare_count == 0 && wild_count) {
            for (int rank = 0; rank < RANK_COUNT; rank++)
                best = max_uint16(best, one_wild_fewer[rank_mask | 1u << rank]);
        } else if (spare_count == 0) {
            best = find_strength(table, pe_compute_poker_value(table->rule, ranks, rank_count, 1));
        }
        subtable[rank_mask] = best;
    }
}

/* Fill the badugi entries for `card_count` natural cards, and return the next `entry`. The
 * recursion enumerates combinations in colexicographic order: it chooses the first `unchosen_count`
 * of `bit_indices`, which are positions in a suit mask, from those below `bit_limit`. */
static uint16_t *fill_badugi(const Table *table, uint16_t *entry, int wild_count, int card_count,
                             int unchosen_count, int bit_limit, uint8_t *bit_indices) {
    if (unchosen_count) {
        for (int bit_index = unchosen_count - 1; bit_index < bit_limit; bit_index++) {
            bit_indices[unchosen_count - 1] = (uint8_t)bit_index;
            entry = fill_badugi(table, entry, wild_count, card_count, unchosen_count - 1, bit_index,
                                bit_indices);
        }
        return entry;
    }
    unsigned rank_mask = 0;
    unsigned used_suits = 0;
    unsigned repeated_bits = 0;
    uint32_t subset_index = 0; /* of the combination without its first card */
    for (int i = 0; i < card_count; i++) {
        unsigned rank_bit = 1u << bit_indices[i] % RANK_COUNT;
        unsigned suit_bit = 1u << bit_indices[i] / RANK_COUNT;
        repeated_bits |= (rank_mask & rank_bit) | (used_suits & suit_bit);
        rank_mask |= rank_bit;
        used_suits |= suit_bit;
        if (i > 0) subset_index += pe_binomial[bit_indices[i]][i];
    }
    if (!repeated_bits) {
        *entry = find_strength(table, pe_compute_badugi_value(table->rule, rank_mask, wild_count));
        return entry + 1;
    }
    const uint16_t *one_card_fewer =
        table->by_badugi_cards + pe_badugi_offset[wild_count][card_count - 1];
    uint16_t best = one_card_fewer[subset_index];
    for (int i = 1; i < card_count; i++) {
        subset_index += pe_binomial[bit_indices[i - 1]][i] - pe_binomial[bit_indices[i]][i];
        best = max_uint16(best, one_card_fewer[subset_index]);
    }
    *entry = best;
    return entry + 1;
}

static void fill_badugi_table(Table *table, uint16_t *entries) {
    uint8_t bit_indices[BADUGI_SIZE];
    table->by_badugi_cards = entries;
    for (int wild_count = 0; wild_count <= BADUGI_SIZE; wild_count++)
        for (int card_count = 0; card_count + wild_count <= BADUGI_SIZE; card_count++)
            entries = fill_badugi(table, entries, wild_count, card_count, card_count,
                                  NATURAL_CARD_COUNT, bit_indices);
}

/* Fill `by_width[width]` at `entries`, and return its end. */
static uint16_t *fill_vector_table(Table *table, int width, uint16_t *entries) {
    uint32_t multiset_count = pe_multiset_offset[width + 1] - pe_multiset_offset[width];
    int can_avoid_flush = table->rule->is_low && width > table->rule->size;
    for (unsigned rank_mask = 0; rank_mask < RANK_MASK_COUNT; rank_mask++)
        entries[rank_mask] = can_avoid_flush ? UNDECIDED : table->by_flush_ranks[rank_mask];
    memcpy(entries + RANK_MASK_COUNT, table->by_multiset + pe_multiset_offset[width],
           multiset_count * sizeof *entries);
    table->by_width[width] = entries;
    return entries + RANK_MASK_COUNT + multiset_count;
}

static void fill_poker_table(Table *table, uint16_t *entries) {
    const PeRule *rule = table->rule;
    table->by_multiset = entries;
    table->by_flush_ranks = entries + pe_wild_offset[WILD_CODE_COUNT];
    for (int code = 0; code < WILD_CODE_COUNT; code++) fill_multisets(table, code);
    if (rule->has_flushes) {
        table->flush_bias = (uint64_t)(8 - rule->size) * 0x1111 << PE_SUIT_SHIFT;
        table->flush_bits = (uint64_t)0x8888 << PE_SUIT_SHIFT;
        for (int wild_count = 0; wild_count <= MAX_KEY_CARDS; wild_count++)
            fill_flushes(table, wild_count);
    }
    entries = table->by_flush_ranks + FLUSH_ENTRY_COUNT;
    /* The vector paths assume that a flush is the best hand. That holds only at these widths, which
     * leave too few other cards for a better one. */
    int max_width = rule->size == 5 ? MAX_KEY_CARDS : rule->size;
    for (int width = rule->size; width <= max_width; width++)
        entries = fill_vector_table(table, width, entries);
}

/* Return an upper bound on the total length of a table's `by_` arrays. */
static size_t count_entries(const PeRule *rule) {
    if (rule->is_badugi) return pe_badugi_offset[BADUGI_SIZE][BADUGI_SIZE + 1];
    size_t vector_entry_count =
        MAX_VECTOR_WIDTHS * RANK_MASK_COUNT + pe_multiset_offset[MAX_KEY_CARDS + 1];
    return pe_wild_offset[WILD_CODE_COUNT] + FLUSH_ENTRY_COUNT + vector_entry_count;
}

/* This is pe_prepare_table without its lock. */
int pe_build_table(int table_id) {
    if (table_id < 0 || table_id >= 2 * PE_RANKING_COUNT) return 0;
    if (pe_tables[table_id]) return pe_tables[table_id]->max_strength;
    pe_build_index();
    const PeRule *rule = &pe_rules[table_id % PE_RANKING_COUNT];
    Table *table = calloc(1, sizeof *table + count_entries(rule) * sizeof(uint16_t));
    if (!table) return 0;
    uint16_t *entries = (uint16_t *)(table + 1);
    table->rule = rule;
    fill_values(table, table_id < PE_RANKING_COUNT ? rule->size : 1);
    if (rule->is_badugi) fill_badugi_table(table, entries);
    else fill_poker_table(table, entries);
    pe_tables[table_id] = table;
    return table->max_strength;
}

uint32_t pe_get_value(int table_id, int strength) {
    const Table *table = pe_tables[table_id];
    return strength > 0 && strength <= table->max_strength ? table->values[strength] : 0;
}
