/* SIMD batch evaluation, which each instruction set's file instantiates.
 *
 * A block has as many hands as a vector has bytes, and each hand is a row of `width` cards.
 *
 * A block is transposed so that vector i holds card i of every hand, one hand per byte. A sorting
 * network sorts each hand, which makes repeated cards adjacent, and makes the rank multiset's index
 * a sum of one term per card. A flush has its rank mask in place of that index, so every hand needs
 * one table read. Wild cards are counted and sorted last. A hand that has them takes the maximum of
 * two reads, because its flush may not be its best hand.
 *
 * The including file defines VECTOR_TARGET, the function name VECTOR_BATCH, the type Vector of
 * LANE_COUNT 16-byte lanes, and the v_ operations. These act on unsigned bytes, unless they name
 * another element size:
 *   v_splat(value)                 `value` in every byte
 *   v_load_table(pointer)          the same 16 bytes in every lane
 *   v_load_lanes(pointer, stride)  lane i from `pointer + i * stride`
 *   v_lookup(table, indices)       a byte shuffle within each lane
 *   v_zip_lowN, v_zip_highN        interleave the N-bit elements of half of each lane
 *   v_shift_right                  may shift in a neighbouring byte's bits, so mask its result */

/* A pass computes the table indices of several blocks, and then reads the table for all of them. */
enum { BLOCK_ROWS = 16 * LANE_COUNT, PASS_ROWS = 8 * BLOCK_ROWS };

/* v_lookup returns 0 for an index that has this bit. */
enum { SKIP_BIT = 0x80 };

/* With more wild cards, a flush need not hold a majority of the natural cards, so the hand is left
 * UNDECIDED. Such a hand has at most four natural cards. */
enum { MAX_VECTOR_WILDS = 2, FOUR_RANK_MULTISET_COUNT = 1820 };

/* A low of more than five cards plays the ranks of its first three sorted cards, or else a pair.
 * So it has no flush to avoid if one of those three is off-suit. */
enum { ALWAYS_PLAYED_COUNT = 3 };

/* The constants of one call. Each `_low` and `_high` pair holds the two bytes of 16-bit values. */
typedef struct {
    Vector interleave_hands;                                  /* a shuffle of two adjacent rows */
    Vector term_low[MAX_KEY_CARDS], term_high[MAX_KEY_CARDS]; /* of the multiset index, by rank */
    Vector rank_bit_low, rank_bit_high;                       /* by rank */
    Vector suit_votes;                                        /* by suit: one bit in each nibble */
    Vector min_card, max_card;
    Vector off_suit_penalty;      /* added for an off-suit card among those that always play */
    Vector suit_bit;              /* by suit */
    Vector wild_suits, bug_suits; /* suit bits, by rank */
    Vector vote_bias;             /* by wild count: makes a majority carry into a nibble's bit 3 */
    Vector flush_offset_high;     /* by wild count: the offset into by_flush_ranks */
} VectorConstants;

/* The table indices of one pass. Hands without wild cards use only `multiset`, whose entries are
 * then indices into Table.by_width. */
typedef struct {
    uint16_t multiset[PASS_ROWS], flush[PASS_ROWS], wild_code[PASS_ROWS];
} PassIndices;

/* Return a table of the four suit bits that `card_mask` has for each rank. */
static VECTOR_TARGET Vector tabulate_suits(uint64_t card_mask) {
    uint8_t suits[16];
    for (int rank = 0; rank < 16; rank++) suits[rank] = card_mask >> 4 * rank & 15;
    return v_load_table(suits);
}

static VECTOR_TARGET void load_constants(VectorConstants *constants, const PePlan *plan,
                                         int width) {
    static const uint8_t suit_votes[16] = {0x00, 0x01, 0x10, 0x11};
    static const uint8_t suit_bit[16] = {1, 2, 4, 8};
    uint8_t low[16], high[16];

    uint8_t shuffle[16];
    for (int i = 0; i < 16; i++) shuffle[i] = (uint8_t)(i / 2 + i % 2 * width);
    constants->interleave_hands = v_load_table(shuffle);

    /* In Table.by_width, the multisets come after the rank masks. */
    const uint32_t multiset_offset = plan->wild_mask | plan->bug_mask ? 0 : RANK_MASK_COUNT;
    for (int i = 0; i < MAX_KEY_CARDS; i++) {
        for (int rank = 0; rank < 16; rank++) {
            uint32_t term = pe_binomial[rank + i][i + 1] + (i == 0 ? multiset_offset : 0);
            low[rank] = (uint8_t)term;
            high[rank] = (uint8_t)(term >> 8);
        }
        constants->term_low[i] = v_load_table(low);
        constants->term_high[i] = v_load_table(high);
    }

    for (int rank = 0; rank < 16; rank++) {
        low[rank] = (uint8_t)(1u << rank);
        high[rank] = (uint8_t)(1u << rank >> 8);
    }
    constants->rank_bit_low = v_load_table(low);
    constants->rank_bit_high = v_load_table(high);

    uint8_t vote_bias[16] = {0};
    for (int wild_count = 0; wild_count <= width; wild_count++) {
        vote_bias[wild_count] = (uint8_t)((7 - (width - wild_count) / 2) * 0x11);
        high[wild_count] = (uint8_t)(wild_count * RANK_MASK_COUNT >> 8);
    }
    constants->vote_bias = v_load_table(vote_bias);
    constants->flush_offset_high = v_load_table(high);

    const PeRule *rule = pe_tables[plan->table_id]->rule;
    constants->off_suit_penalty = v_splat(rule->is_low && width > rule->size ? MAX_KEY_CARDS : 0);
    constants->suit_votes = v_load_table(suit_votes);
    constants->suit_bit = v_load_table(suit_bit);
    constants->wild_suits = tabulate_suits(plan->wild_mask);
    constants->bug_suits = tabulate_suits(plan->bug_mask);
    constants->min_card = v_splat(find_lowest_bit(plan->deck_mask));
    constants->max_card = v_splat(find_highest_bit(plan->deck_mask));
}

/* Transpose a block's `rows` into `cards`, by zipping elements of doubling size. Each load brings
 * two hands to a lane. They are arranged so that widening to 16 bits, which works lane by lane,
 * restores the order of the rows. */
static VECTOR_TARGET ALWAYS_INLINE void transpose_block(const VectorConstants *constants,
                                                        const uint8_t *rows, int width,
                                                        Vector *cards) {
    Vector two_hands[8], four_hands[8], eight_hands[8];
    UNROLL for (int i = 0; i < 8; i++) {
        int first_row = i % 4 * 2 + i / 4 * BLOCK_ROWS / 2;
        Vector row_pairs = v_load_lanes(rows + first_row * width, 8 * width);
        two_hands[i] = v_lookup(row_pairs, constants->interleave_hands);
    }
    UNROLL for (int i = 0; i < 8; i += 2) {
        four_hands[i] = v_zip_low16(two_hands[i], two_hands[i + 1]);
        four_hands[i + 1] = v_zip_high16(two_hands[i], two_hands[i + 1]);
    }
    UNROLL for (int i = 0; i < 4; i++) {
        int source = i / 2 * 4 + i % 2;
        eight_hands[2 * i] = v_zip_low32(four_hands[source], four_hands[source + 2]);
        eight_hands[2 * i + 1] = v_zip_high32(four_hands[source], four_hands[source + 2]);
    }
    UNROLL for (int i = 0; i < 4; i++) {
        cards[2 * i] = v_zip_low64(eight_hands[i], eight_hands[i + 4]);
        cards[2 * i + 1] = v_zip_high64(eight_hands[i], eight_hands[i + 4]);
    }
}

/* An optimal sorting network for seven inputs. It sorts fewer if the comparators that reach past
 * `width` are omitted. */
static VECTOR_TARGET ALWAYS_INLINE void sort_cards(Vector *cards, int width) {
    static const uint8_t comparators[16][2] = {
        {0, 6}, {2, 3}, {4, 5}, {0, 2}, {1, 4}, {3, 6}, {0, 1}, {2, 5},
        {3, 4}, {1, 2}, {4, 6}, {2, 3}, {4, 5}, {1, 2}, {3, 4}, {5, 6},
    };
    UNROLL for (int i = 0; i < 16; i++) {
        if (comparators[i][1] >= width) continue;
        Vector left = cards[comparators[i][0]];
        Vector right = cards[comparators[i][1]];
        cards[comparators[i][0]] = v_min(left, right);
        cards[comparators[i][1]] = v_max(left, right);
    }
}

/* Return whether every hand has distinct cards that are all in the deck. `cards` is sorted. */
static VECTOR_TARGET ALWAYS_INLINE int are_hands_valid(const VectorConstants *constants,
                                                       const Vector *cards, int width) {
    Vector min_gap = v_splat(1);
    UNROLL for (int i = 1; i < width; i++) min_gap = v_min(min_gap, v_sub(cards[i], cards[i - 1]));
    Vector outside_deck = v_or(v_sub_saturating(cards[width - 1], constants->max_card),
                               v_sub_saturating(constants->min_card, cards[0]));
    return !v_has_nonzero(v_or(outside_deck, v_xor(min_gap, v_splat(1))));
}

/* Return all ones in each nonzero byte. That is -1, so subtracting the result counts such bytes. */
static VECTOR_TARGET ALWAYS_INLINE Vector mask_nonzero(Vector bytes) {
    return v_sub(v_splat(0), v_min(bytes, v_splat(1)));
}

static VECTOR_TARGET ALWAYS_INLINE Vector get_rank(Vector card) {
    return v_and(v_shift_right(card, 2), v_splat(15));
}

/* Set SKIP_BIT in each wild card and sort it last. Write `wild_code` and return the wild count. */
static VECTOR_TARGET ALWAYS_INLINE Vector partition_wilds(const VectorConstants *constants,
                                                          Vector *cards, int width,
                                                          Vector *wild_code) {
    *wild_code = v_splat(0);
    Vector wild_count = v_splat(0);
    UNROLL for (int i = 0; i < width; i++) {
        Vector rank = get_rank(cards[i]);
        Vector suit_bit = v_lookup(constants->suit_bit, v_and(cards[i], v_splat(3)));
        Vector is_wild = mask_nonzero(v_and(suit_bit, v_lookup(constants->wild_suits, rank)));
        Vector is_bug = mask_nonzero(v_and(suit_bit, v_lookup(constants->bug_suits, rank)));
        *wild_code = v_add(v_sub(*wild_code, is_wild), v_and(is_bug, v_splat(BUG_CODE)));
        wild_count = v_sub(wild_count, v_or(is_wild, is_bug));
        cards[i] = v_or(cards[i], v_and(v_or(is_wild, is_bug), v_splat(SKIP_BIT)));
    }
    sort_cards(cards, width);
    return wild_count;
}

/* Find the only suit that can be a flush, by a bitwise majority vote: a flush holds a majority of
 * the natural cards. Write that suit's rank mask, and return the number of off-suit cards. */
static VECTOR_TARGET ALWAYS_INLINE Vector find_flush_ranks(const VectorConstants *constants,
                                                           const Vector *cards, const Vector *ranks,
                                                           int width, Vector wild_count,
                                                           Vector *mask_low, Vector *mask_high) {
    Vector votes[MAX_KEY_CARDS];
    Vector vote_sum = v_lookup(constants->vote_bias, wild_count);
    Vector off_suit_count = v_splat(0);
    UNROLL for (int i = 0; i < width; i++) {
        votes[i] = v_lookup(constants->suit_votes, v_and(cards[i], v_splat(SKIP_BIT | 3)));
        vote_sum = v_add(vote_sum, votes[i]);
    }
    Vector majority = v_and(v_shift_right(vote_sum, 3), v_splat(0x11));
    *mask_high = v_splat(0);
    *mask_low = v_splat(0);
    UNROLL for (int i = 0; i < width; i++) {
        Vector is_off_suit = mask_nonzero(v_xor(votes[i], majority));
        Vector suited_rank = v_or(ranks[i], is_off_suit); /* has SKIP_BIT if off-suit */
        off_suit_count = v_sub(off_suit_count, is_off_suit);
        if (i < ALWAYS_PLAYED_COUNT)
            off_suit_count = v_add(off_suit_count, v_and(is_off_suit, constants->off_suit_penalty));
        *mask_low = v_or(*mask_low, v_lookup(constants->rank_bit_low, suited_rank));
        *mask_high = v_or(*mask_high, v_lookup(constants->rank_bit_high, suited_rank));
    }
    return off_suit_count;
}

static VECTOR_TARGET ALWAYS_INLINE void store_widened(uint16_t *block, Vector low, Vector high) {
    v_store(block, v_zip_low8(low, high));
    v_store(block + BLOCK_ROWS / 2, v_zip_high8(low, high));
}

static VECTOR_TARGET ALWAYS_INLINE Vector select_bits(Vector mask, Vector if_set, Vector if_clear) {
    return v_xor(if_clear, v_and(mask, v_xor(if_clear, if_set)));
}

/* Write one block's table indices at `offset`. Return 0 if a hand is invalid. */
static VECTOR_TARGET ALWAYS_INLINE int index_block(const VectorConstants *constants,
                                                   int has_flushes, int has_wilds,
                                                   const uint8_t *rows, int width,
                                                   PassIndices *indices, int offset) {
    const Vector zero = v_splat(0);
    Vector cards[8];
    transpose_block(constants, rows, width, cards);
    sort_cards(cards, width);
    if (!are_hands_valid(constants, cards, width)) return 0;

    Vector wild_count = zero;
    Vector wild_code = zero;
    if (has_wilds) wild_count = partition_wilds(constants, cards, width, &wild_code);

    /* A block's 16-bit indices fill two vectors. */
    Vector first_half = zero;
    Vector second_half = zero;
    Vector ranks[MAX_KEY_CARDS];
    UNROLL for (int i = 0; i < width; i++) {
        ranks[i] = get_rank(cards[i]);
        if (has_wilds) ranks[i] = v_or(ranks[i], v_and(cards[i], v_splat(SKIP_BIT)));
        Vector low = v_lookup(constants->term_low[i], ranks[i]);
        Vector high = v_lookup(constants->term_high[i], ranks[i]);
        first_half = v_add16(first_half, v_zip_low8(low, high));
        second_half = v_add16(second_half, v_zip_high8(low, high));
    }

    Vector mask_low = zero;
    Vector mask_high = zero;
    Vector off_suit_count = zero;
    if (has_flushes)
        off_suit_count =
            find_flush_ranks(constants, cards, ranks, width, wild_count, &mask_low, &mask_high);
    if (has_wilds) {
        Vector offset_high = v_lookup(constants->flush_offset_high, wild_count);
        store_widened(indices->flush + offset, mask_low, v_or(mask_high, offset_high));
        store_widened(indices->wild_code + offset, wild_code, zero);
    } else if (has_flushes) {
        int spare_count = width < 5 ? 0 : width - 5;
        Vector is_flush = mask_nonzero(v_sub_saturating(v_splat(spare_count + 1), off_suit_count));
        first_half = select_bits(v_zip_low8(is_flush, is_flush), v_zip_low8(mask_low, mask_high),
                                 first_half);
        second_half = select_bits(v_zip_high8(is_flush, is_flush), v_zip_high8(mask_low, mask_high),
                                  second_half);
    }
    v_store(indices->multiset + offset, first_half);
    v_store(indices->multiset + offset + BLOCK_ROWS / 2, second_half);
    return 1;
}

/* Scalar reads are faster than a gather instruction. One load fetches four indices, which relies on
 * every supported vector CPU being little-endian. */
static ALWAYS_INLINE void lookup_four_natural(const uint16_t *by_index, const uint16_t *indices,
                                              uint16_t *strengths) {
    uint64_t packed;
    memcpy(&packed, indices, sizeof packed);
    UNROLL for (int i = 0; i < 4; i++) strengths[i] = by_index[(uint16_t)(packed >> 16 * i)];
}

static ALWAYS_INLINE void lookup_four_wild(const uint16_t *const *by_wild_code,
                                           const uint16_t *by_flush_ranks,
                                           const PassIndices *indices, int64_t offset,
                                           uint16_t *strengths) {
    UNROLL for (int64_t i = offset; i < offset + 4; i++) {
        uint16_t non_flush_strength = by_wild_code[indices->wild_code[i]][indices->multiset[i]];
        uint16_t flush_strength = by_flush_ranks[indices->flush[i]];
        *strengths++ = max_uint16(non_flush_strength, flush_strength);
    }
}

static VECTOR_TARGET ALWAYS_INLINE int64_t evaluate_blocks(const PePlan *plan, int has_wilds,
                                                           const uint8_t *cards, int64_t row_count,
                                                           int width, uint16_t *strengths) {
    const Table *table = pe_tables[plan->table_id];
    const uint16_t *by_index = table->by_width[width];
    const uint16_t *by_flush_ranks = table->by_flush_ranks;
    const int has_flushes = table->rule->has_flushes;

    const uint16_t *by_wild_code[WILD_CODE_COUNT];
    uint16_t undecided[FOUR_RANK_MULTISET_COUNT];
    if (has_wilds) {
        memset(undecided, UNDECIDED_BYTE, sizeof undecided);
        for (int code = 0; code < WILD_CODE_COUNT; code++) {
            int wild_count = count_wilds(code);
            const uint16_t *subtable = table->by_multiset + pe_wild_offset[code];
            if (wild_count > MAX_VECTOR_WILDS) by_wild_code[code] = undecided;
            else by_wild_code[code] = subtable + pe_multiset_offset[width - wild_count];
        }
    }

    PassIndices indices;
    VectorConstants constants;
    load_constants(&constants, plan, width);
    int64_t done_count = 0;
    /* A 16-byte load reads up to four rows beyond the two that it needs. */
    int64_t max_block_start = row_count - BLOCK_ROWS - 4;
    for (int pass_size = 1; pass_size; done_count += pass_size) {
        pass_size = 0;
        while (pass_size < PASS_ROWS && done_count + pass_size <= max_block_start &&
               index_block(&constants, has_flushes, has_wilds,
                           cards + (done_count + pass_size) * width, width, &indices, pass_size))
            pass_size += BLOCK_ROWS;
        for (int64_t i = 0; i < pass_size; i += 4) {
            PREFETCH((uintptr_t)cards + (done_count + 2 * pass_size + i) * width);
            uint16_t *output = strengths + done_count + i;
            if (has_wilds) lookup_four_wild(by_wild_code, by_flush_ranks, &indices, i, output);
            else lookup_four_natural(by_index, indices.multiset + i, output);
        }
    }
    return done_count;
}

static VECTOR_TARGET ALWAYS_INLINE int64_t dispatch_on_wilds(const PePlan *plan,
                                                             const uint8_t *cards,
                                                             int64_t row_count, int width,
                                                             uint16_t *strengths) {
    return plan->wild_mask | plan->bug_mask
               ? evaluate_blocks(plan, 1, cards, row_count, width, strengths)
               : evaluate_blocks(plan, 0, cards, row_count, width, strengths);
}

/* Each case inlines evaluate_blocks with constant arguments, so that its loops unroll. */
VECTOR_TARGET int64_t VECTOR_BATCH(const PePlan *plan, const uint8_t *cards, int64_t row_count,
                                   int width, uint16_t *strengths) {
    switch (width) {
    case 3: return dispatch_on_wilds(plan, cards, row_count, 3, strengths);
    case 5: return dispatch_on_wilds(plan, cards, row_count, 5, strengths);
    case 6: return dispatch_on_wilds(plan, cards, row_count, 6, strengths);
    case 7: return dispatch_on_wilds(plan, cards, row_count, 7, strengths);
    default: return 0;
    }
}
