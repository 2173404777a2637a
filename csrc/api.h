/* The interface for Python and the compiled kernels. cffi parses this file, so it must have no
 * preprocessor directives. */

/* A card's number is 4 * rank + suit, and a card mask has bit c set for card c. A natural card is
 * neither a joker nor wild. A bug is a wild card that, in a high ranking, plays only as an ace or
 * to complete a straight or a flush. A strength is the index of a hand in its ranking, from 1 for
 * the worst. A face value is 2 to 14, or 1 for a low ace. */
enum {
    PE_JOKER = 52,        /* the second joker is 53 */
    PE_UNKNOWN = 54,      /* "??" */
    PE_SUITLESS = 56,     /* plus a rank: a card of that rank that belongs to no flush */
    PE_SYMBOL_COUNT = 69, /* the count of card numbers, including the special ones above */
    PE_ABSENT = 255,      /* -1 as a byte, which pads a row of a batch */
    PE_MAX_TEXT_CARDS = 64,
    PE_MAX_HAND = 20,
    PE_MAX_USES = 64
};

/* Return `unseen_mask` without `cards`, ignoring any that equal `skipped_card`. Return -1 if a card
 * is repeated or is not in `unseen_mask`. */
int64_t pe_remove_cards(int64_t unseen_mask, const uint8_t *cards, int card_count,
                        int skipped_card);

/* Return the index of the first row that repeats a card or has one outside `deck_mask`, or -1 if
 * all are valid. Cards after the first `required_count` of a row may be PE_ABSENT. */
int64_t pe_find_invalid_row(int64_t deck_mask, const uint8_t *cards, int64_t row_count, int width,
                            int required_count);

/* A `table_id` is one of these rankings. Adding PE_RANKING_COUNT selects the variant that also
 * orders incomplete hands. */
enum {
    PE_HIGH, PE_SHORT_DECK, PE_ACE_TO_FIVE, PE_ACE_TO_SIX, PE_DEUCE_TO_SEVEN, PE_EIGHT_OR_BETTER,
    PE_BADUGI, PE_THREE_CARD, PE_SHORT_DECK_TRIPS, PE_THREE_CARD_LOW, PE_BADUGI_ACE_HIGH,
    PE_RANKING_COUNT
};

/* The definition of a ranking. */
typedef struct {
    int size;        /* the number of cards that play */
    int is_low;      /* whether the worst poker hand wins */
    int is_ace_low;  /* whether the ace ranks only below the deuce */
    int has_flushes; /* whether straights and flushes count */
    int is_badugi;   /* whether only cards of distinct suits and ranks count */
    int min_rank;    /* the deck's lowest rank */
    int max_face;    /* if nonzero, only unpaired hands with no face value above it qualify */
    int swapped_categories[2][2]; /* pairs that are exchanged in the standard order */
} PeRule;
extern const PeRule pe_rules[PE_RANKING_COUNT];

/* A hand of up to seven cards is looked up by its key and suit mask, which are the sums of its
 * cards' keys and suit masks. The key has these fields:
 *   bits  0-16  the counts of deuce to eight, as digits in base 5
 *   bits 17-33  the counts of nine to ace in base 5, plus 5^6 for each card from deuce to eight
 *   bits 34-38  the wild code, which is the number of wild cards + 8 * the number of bugs
 *   bits 40-55  four suit counts, in which a wild card counts for every suit
 *   bits 56-59  the number of cards
 * The suit mask has bit 13 * suit + rank set for each natural card. */
enum { PE_HALF_BITS = 17, PE_WILD_SHIFT = 34, PE_SUIT_SHIFT = 40, PE_COUNT_SHIFT = 56 };

extern uint64_t pe_card_key[PE_SYMBOL_COUNT], pe_card_suit_mask[PE_SYMBOL_COUNT];
extern const uint64_t pe_wild_key, pe_bug_key;

/* A perfect hash by rank multiset. A key's first two fields index these arrays, and the two entries
 * add up to the multiset's index, in order of size and then in colexicographic order. */
extern uint32_t pe_low_index[131072], pe_high_index[131072];

/* Build a table unless it exists. Return its maximum strength, or 0 if allocation failed. The
 * functions below require a prepared table, and valid cards unless they say that they validate. */
int pe_prepare_table(int table_id);

/* Return the packed value of `strength`, or 0 if it is out of range. The greater value wins.
 *   bits  0-3   the category
 *   bits  4-23  five face values, the most significant highest
 *   bits 24-27  the category's order in this ranking
 * Bits 4-27 are inverted in a low ranking. */
uint32_t pe_get_value(int table_id, int strength);

/* Return the strength of the hand that has `key` and `suit_mask`. */
int pe_lookup(int table_id, uint64_t key, uint64_t suit_mask);

/* A use is one permitted combination of a number of hole cards with a group of board positions. */
enum { PE_ANY_MIX = -1 };
typedef struct {
    int8_t hole_count;              /* the exact number of hole cards that play, or PE_ANY_MIX */
    uint8_t size;                   /* the length of `positions` */
    uint8_t positions[PE_MAX_HAND]; /* the board positions that supply the other cards */
} PeUse;

/* A plan is how a game evaluates one hand for one part of the pot. */
typedef struct {
    int64_t deck_mask, wild_mask, bug_mask;
    int table_id;
    int min_strength;   /* a weaker hand does not qualify, and scores 0 */
    int min_card_count; /* the minimum number of cards, with the hole cards, in a use */
    int use_count;
    PeUse uses[PE_MAX_USES];
} PePlan;

/* Return the best strength over all of the plan's uses, or if `chosen_use` is nonzero, in that use,
 * counting from 1. A board position is face down if its card is PE_UNKNOWN or PE_ABSENT, or if it
 * is not below `board_count`. */
int pe_evaluate_plan(const PePlan *plan, const uint8_t *hole_cards, int hole_count,
                     const uint8_t *board_cards, int board_count, int64_t extra_wild_mask,
                     int chosen_use);

/* Return the best strength among any subset of `cards`. */
int pe_evaluate_any_mix(int table_id, const uint8_t *cards, int card_count, int64_t wild_mask,
                        int64_t bug_mask);

/* Validate a strided array of integers, and return its pe_evaluate_any_mix, or -1 if it is invalid.
 * Users' numba caches hold compiled calls to this function, so its signature must never change. */
int pe_evaluate_array(int table_id, intptr_t address, int64_t item_count, int64_t stride,
                      int item_size, int is_signed);

/* Write the pe_evaluate_plan of each row, which has `hole_count` hole cards and then the board. */
void pe_evaluate_plan_rows(const PePlan *plan, const uint8_t *cards, int64_t row_count, int width,
                           int hole_count, uint16_t *strengths);

/* Write the pe_lookup of every hand on every board. `strengths` has a row for each board. */
enum { PE_MAX_PRODUCT_HANDS = 91 };
void pe_lookup_product(int table_id, const uint8_t *hands, int hand_count, int hand_width,
                       const uint8_t *boards, int board_count, int board_width,
                       uint16_t *strengths);

/* A path is the instruction set that pe_evaluate_batch uses. */
enum { PE_PORTABLE, PE_NEON, PE_AVX2, PE_AVX512, PE_PATH_COUNT };

/* Return whether this CPU and OS support `path`. */
int pe_has_path(int path);

/* Validate each row and write its pe_evaluate_any_mix. Return the index of the first invalid row,
 * or -1 if all are valid. */
int64_t pe_evaluate_batch(int path, const PePlan *plan, const uint8_t *cards, int64_t row_count,
                          int width, uint16_t *strengths);

typedef int64_t (*PeKernelEntry)(int64_t *words);

/* One signature of a kernel, compiled for one target when the package was built. */
typedef struct {
    const char *symbol;
    const char *sources; /* the package's files that it was compiled from */
    const char *digest;  /* the hash of their contents */
    PeKernelEntry entry;
} PeBuiltKernel;

/* Return the built kernel that has `symbol`, or NULL. */
const PeBuiltKernel *pe_find_kernel(const char *symbol);

/* Add a function of python.c to a module that is being imported. Return 0 on success. */
int pe_export(const char *module_name, const char *function_name, const char *docstring);
