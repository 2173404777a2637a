/* The declarations that the C files share, and that Python does not see. */
#ifndef PE_INTERNAL_H
#define PE_INTERNAL_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "api.h"
#include "compiler.h"

enum {
    RANK_COUNT = 13,
    ACE = 12,
    RANK_MASK_COUNT = 1 << RANK_COUNT,
    ALL_RANKS_MASK = RANK_MASK_COUNT - 1,
    NATURAL_CARD_COUNT = 52,
    BADUGI_SIZE = 4,
    MAX_KEY_CARDS = 7,
    MAX_BUGS = 2,
    MAX_STRENGTHS = 10240,
    BUG_CODE = 8, /* what one bug adds to a wild code */
    WILD_CODE_COUNT = BUG_CODE * (MAX_BUGS + 1),
    KEY_HALF_MASK = (1 << PE_HALF_BITS) - 1,
    NO_SKIPPED_CARD = -1 /* for pe_remove_cards */
};

enum {
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH,
    FIVE_OF_A_KIND
};

/* The lookup tables of one ranking. Each `by_` array holds strengths. */
typedef struct {
    const PeRule *rule;
    int max_strength;
    uint32_t values[MAX_STRENGTHS]; /* the packed value of each strength, in ascending order */
    uint64_t flush_bias;            /* added to a key, it carries into `flush_bits` for a flush */
    uint64_t flush_bits;            /* the top bit of each suit count */
    uint16_t *by_multiset;          /* [pe_wild_offset[wild code] + multiset index] */
    uint16_t *by_flush_ranks;       /* [wild count][rank mask] */
    uint16_t *by_badugi_cards;      /* [pe_badugi_offset + combination index]; NULL unless badugi */
    /* For the vector paths: a flush by rank mask, and then the multisets of that many cards. */
    uint16_t *by_width[MAX_KEY_CARDS + 1];
} Table;

/* The strength that a vector path writes for a hand that the portable path must evaluate, such as
 * a flush that a low may be able to avoid. */
#define UNDECIDED 0xFFFF
#define UNDECIDED_BYTE (UNDECIDED & 0xFF)

/* The build generates this array. Its last entry has a NULL symbol. */
extern const PeBuiltKernel pe_built_kernels[];

/* rules.c */
uint32_t pe_compute_poker_value(const PeRule *rule, const uint8_t *sorted_ranks, int card_count,
                                int is_suited);
uint32_t pe_compute_badugi_value(const PeRule *rule, unsigned rank_mask, int wild_count);

/* A card table has a WordPair for each value of a byte, so it needs no bounds check. Its words are
 * a distinct bit for each card in the deck, or else INVALID_CARD_BIT, and the card's key. */
enum { CARD_BIT_WORD, CARD_KEY_WORD, CARD_TABLE_SIZE = 256 };
#define INVALID_CARD_BIT ((uint64_t)1 << 56)

/* index.c */
extern WordPair pe_standard_card_table[CARD_TABLE_SIZE];
extern uint32_t pe_binomial[NATURAL_CARD_COUNT + 1][MAX_KEY_CARDS + 1];
extern uint32_t pe_multiset_offset[MAX_KEY_CARDS + 2];              /* [multiset size] */
extern uint32_t pe_wild_offset[WILD_CODE_COUNT + 1];                /* [wild code] */
extern uint32_t pe_badugi_offset[BADUGI_SIZE + 1][BADUGI_SIZE + 2]; /* [wild count][naturals] */
void pe_build_index(void);
void pe_fill_card_table(WordPair *card_table, uint64_t deck_mask, uint64_t wild_mask,
                        uint64_t bug_mask);
uint32_t pe_compute_multiset_index(const uint8_t *sorted_ranks, int rank_count);
int pe_advance_multiset(uint8_t *sorted_ranks, int rank_count);

/* tables.c */
extern Table *pe_tables[2 * PE_RANKING_COUNT];
int pe_build_table(int table_id);

/* lookup.c */
int pe_lookup_flush(const Table *table, uint64_t key, uint64_t suit_mask, int non_flush_strength);
int pe_lookup_badugi(const Table *table, uint64_t key, uint64_t suit_mask);

/* text.c */
ptrdiff_t pe_parse_cards(const char *text, ptrdiff_t length, uint8_t *cards);

/* batch_*.c: evaluate complete blocks of rows, stopping before the first block that has an invalid
 * row. Return the number of rows evaluated. */
typedef int64_t VectorPath(const PePlan *plan, const uint8_t *cards, int64_t row_count, int width,
                           uint16_t *strengths);
VectorPath pe_batch_avx512, pe_batch_avx2, pe_batch_neon;

static inline int max_int(int a, int b) { return a > b ? a : b; }
static inline uint16_t max_uint16(uint16_t a, uint16_t b) { return a > b ? a : b; }

/* Read an integer of `item_size` bytes, which may be unaligned. */
static ALWAYS_INLINE int64_t read_integer(const char *item, int item_size, int is_signed) {
    union { uint16_t u16; uint32_t u32; int64_t i64; } value;
    if (item_size == 1) return is_signed ? (int8_t)*item : (uint8_t)*item;
    if (item_size == 8) {
        memcpy(&value, item, 8);
        return value.i64;
    }
    if (item_size == 2) {
        memcpy(&value, item, 2);
        return is_signed ? (int16_t)value.u16 : value.u16;
    }
    memcpy(&value, item, 4);
    return is_signed ? (int64_t)(int32_t)value.u32 : (int64_t)value.u32;
}

static inline unsigned get_wild_code(uint64_t key) { return key >> PE_WILD_SHIFT & 31; }

/* Return the number of wild cards, including bugs. */
static inline unsigned count_wilds(unsigned wild_code) {
    return wild_code % BUG_CODE + wild_code / BUG_CODE;
}

/* `table` must not be a badugi table. `wild_offset` is 0 for a key without wild cards. */
static ALWAYS_INLINE int lookup_poker_strength(const Table *table, uint64_t key, uint64_t suit_mask,
                                               uint32_t wild_offset) {
    assert(key >> PE_COUNT_SHIFT <= MAX_KEY_CARDS);
    int non_flush_strength = table->by_multiset[wild_offset + pe_low_index[key & KEY_HALF_MASK] +
                                                pe_high_index[key >> PE_HALF_BITS & KEY_HALF_MASK]];
    if ((key + table->flush_bias) & table->flush_bits)
        return pe_lookup_flush(table, key, suit_mask, non_flush_strength);
    return non_flush_strength;
}

static ALWAYS_INLINE int lookup_strength(const Table *table, uint64_t key, uint64_t suit_mask) {
    assert(table && key >> PE_COUNT_SHIFT <= MAX_KEY_CARDS);
    if (table->by_badugi_cards) return pe_lookup_badugi(table, key, suit_mask);
    return lookup_poker_strength(table, key, suit_mask, pe_wild_offset[get_wild_code(key)]);
}

/* One card, or the sum of several, in the encoding that api.h describes. */
typedef struct { uint64_t key, suit_mask; } EncodedCards;

static inline EncodedCards encode_card(unsigned card, uint64_t wild_mask, uint64_t bug_mask) {
    assert(card < PE_SYMBOL_COUNT);
    uint64_t card_bit = card < PE_UNKNOWN ? (uint64_t)1 << card : 0;
    EncodedCards encoded = {pe_card_key[card], pe_card_suit_mask[card]};
    if ((wild_mask | bug_mask) & card_bit) {
        encoded.key = wild_mask & card_bit ? pe_wild_key : pe_bug_key;
        encoded.suit_mask = 0;
    }
    return encoded;
}

/* Write the sum of the entries of `cards` in `card_table` to `sum`, and return whether the cards
 * are distinct and in the deck. The suit mask also has the bits of any wild cards. */
static ALWAYS_INLINE int sum_cards(const WordPair *card_table, const uint8_t *cards, int card_count,
                                   EncodedCards *sum) {
    WordPair pair_sum = {0, 0};
    WordPair pair_union = {0, 0};
    UNROLL for (int i = 0; i < card_count; i++) {
        UPDATE_PAIR(pair_sum, +=, card_table[cards[i]]);
        UPDATE_PAIR(pair_union, |=, card_table[cards[i]]);
    }
    sum->key = pair_sum[CARD_KEY_WORD];
    sum->suit_mask = pair_sum[CARD_BIT_WORD];
    /* A repeated card carries in the sum, and an invalid one is masked out of the union. */
    return sum->suit_mask == (pair_union[CARD_BIT_WORD] & (INVALID_CARD_BIT - 1));
}

#endif
