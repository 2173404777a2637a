/* Batch evaluation: the portable path, and dispatch to a vector path. */
#include "internal.h"

static VectorPath *const VECTOR_PATHS[PE_PATH_COUNT] = {
    [PE_PORTABLE] = NULL,
#if defined(PE_X86)
    [PE_AVX2] = pe_batch_avx2,
    [PE_AVX512] = pe_batch_avx512,
#elif defined(PE_ARM)
    [PE_NEON] = pe_batch_neon,
#endif
};

/* A vector path takes this many rows per call, so that its UNDECIDED rows are still cached. */
enum { MAX_CHUNK_ROWS = 1 << 14 };

/* The constants of one batch. */
typedef struct {
    int table_id, width;
    uint64_t wild_mask, bug_mask;
    uint64_t natural_bits; /* the bits in `card_table` that belong in a suit mask */
    WordPair card_table[CARD_TABLE_SIZE];
} Batch;

typedef enum { NATURAL_POKER_LOOKUP, GENERAL_LOOKUP, SUBSET_SEARCH } Method;

/* Return the number of rows before the first invalid one. */
static ALWAYS_INLINE int64_t evaluate_rows(const Batch *batch, const uint8_t *cards,
                                           int64_t row_count, int width, Method method,
                                           uint16_t *strengths) {
    const Table *table = pe_tables[batch->table_id];
    for (int64_t row = 0; row < row_count; row++, cards += width) {
        EncodedCards sum;
        if (!sum_cards(batch->card_table, cards, width, &sum)) return row;
        uint64_t suit_mask = sum.suit_mask & batch->natural_bits;
        int strength;
        if (method == NATURAL_POKER_LOOKUP)
            strength = lookup_poker_strength(table, sum.key, suit_mask, 0);
        else if (method == GENERAL_LOOKUP)
            strength = lookup_strength(table, sum.key, suit_mask);
        else
            strength = pe_evaluate_any_mix(batch->table_id, cards, width, batch->wild_mask,
                                           batch->bug_mask);
        strengths[row] = (uint16_t)strength;
    }
    return row_count;
}

/* Each call inlines a copy of evaluate_rows that is specialized for its constant arguments. */
static int64_t evaluate_portable(const Batch *batch, const uint8_t *cards, int64_t row_count,
                                 uint16_t *strengths) {
    int width = batch->width;
    int lookup_size = pe_tables[batch->table_id]->by_badugi_cards ? BADUGI_SIZE : MAX_KEY_CARDS;
    if (width > lookup_size)
        return evaluate_rows(batch, cards, row_count, width, SUBSET_SEARCH, strengths);
    if (width == 7 && !(batch->wild_mask | batch->bug_mask))
        return evaluate_rows(batch, cards, row_count, 7, NATURAL_POKER_LOOKUP, strengths);
    if (width == 7) return evaluate_rows(batch, cards, row_count, 7, GENERAL_LOOKUP, strengths);
    if (width == 5) return evaluate_rows(batch, cards, row_count, 5, GENERAL_LOOKUP, strengths);
    return evaluate_rows(batch, cards, row_count, width, GENERAL_LOOKUP, strengths);
}

/* Evaluate the rows that a vector path left UNDECIDED. Few other strengths contain UNDECIDED_BYTE,
 * so memchr skips most of them. */
static void evaluate_undecided(const Batch *batch, const uint8_t *cards, int64_t row_count,
                               uint16_t *strengths) {
    for (int64_t row = 0; row < row_count; row++) {
        size_t byte_count = (size_t)(row_count - row) * sizeof *strengths;
        const char *match = memchr(strengths + row, UNDECIDED_BYTE, byte_count);
        if (!match) return;
        row = (match - (const char *)strengths) / (ptrdiff_t)sizeof *strengths;
        if (strengths[row] == UNDECIDED)
            evaluate_portable(batch, cards + row * batch->width, 1, strengths + row);
    }
}

int64_t pe_evaluate_batch(int path, const PePlan *plan, const uint8_t *cards, int64_t row_count,
                          int width, uint16_t *strengths) {
    const Table *table = pe_tables[plan->table_id];
    const uint64_t wild_mask = plan->wild_mask;
    const uint64_t bug_mask = plan->bug_mask;
    Batch batch = {plan->table_id, width, wild_mask, bug_mask, 0, {{0}}};
    pe_fill_card_table(batch.card_table, plan->deck_mask, wild_mask, bug_mask);
    for (unsigned card = 0; card < NATURAL_CARD_COUNT; card++)
        batch.natural_bits |= encode_card(card, wild_mask, bug_mask).suit_mask;

    int64_t done_count = 0;
    int is_vector_path = path > PE_PORTABLE && path < PE_PATH_COUNT && pe_has_path(path);
    int has_wilds = (wild_mask | bug_mask) != 0;
    int avoids_flushes = table->rule->is_low && table->rule->has_flushes;
    if (is_vector_path && width <= MAX_KEY_CARDS && table->by_width[width] &&
        !(has_wilds && avoids_flushes)) {
        int64_t evaluated_count;
        do {
            const uint8_t *chunk = cards + done_count * width;
            uint16_t *chunk_strengths = strengths + done_count;
            int64_t chunk_size = row_count - done_count;
            if (chunk_size > MAX_CHUNK_ROWS) chunk_size = MAX_CHUNK_ROWS;
            evaluated_count = VECTOR_PATHS[path](plan, chunk, chunk_size, width, chunk_strengths);
            if (has_wilds || avoids_flushes)
                evaluate_undecided(&batch, chunk, evaluated_count, chunk_strengths);
            done_count += evaluated_count;
        } while (evaluated_count);
    }
    done_count += evaluate_portable(&batch, cards + done_count * width, row_count - done_count,
                                    strengths + done_count);
    if (plan->min_strength) {
        for (int64_t row = 0; row < done_count; row++)
            if (strengths[row] < plan->min_strength) strengths[row] = 0;
    }
    return done_count < row_count ? done_count : -1;
}
