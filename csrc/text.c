/* Parses UTF-8 text into card numbers. The text comes from a Python string, so it is well formed
 * and ends in a NUL. */
#include "internal.h"

/* These tables hold the rank or suit plus one, so that 0 marks every other character. */
#define BOTH_CASES(upper, value) [upper] = value, [upper + 'a' - 'A'] = value
static const uint8_t RANK_PLUS_ONE[256] = {
    ['2'] = 1, ['3'] = 2, ['4'] = 3, ['5'] = 4, ['6'] = 5, ['7'] = 6, ['8'] = 7, ['9'] = 8,
    BOTH_CASES('T', 9), BOTH_CASES('J', 10), BOTH_CASES('Q', 11), BOTH_CASES('K', 12),
    BOTH_CASES('A', 13),
};
static const uint8_t SUIT_PLUS_ONE[256] = {
    BOTH_CASES('C', 1), BOTH_CASES('D', 2), BOTH_CASES('H', 3), BOTH_CASES('S', 4),
};

/* Unicode orders the suits spades, hearts, diamonds, clubs, which is the reverse of our order. Its
 * Playing Cards block has a row of 16 code points for each suit. */
enum { FIRST_SUIT_SYMBOL = 0x2660, LAST_SUIT_SYMBOL = 0x2667, FIRST_PLAYING_CARD_ROW = 0x1F0A };
enum { CARD_BACK_COLUMN = 0, ACE_COLUMN = 1, KNIGHT_COLUMN = 12, JOKER_COLUMN = 15 };

static uint32_t decode_code_point(const uint8_t **cursor) {
    uint32_t code = *(*cursor)++;
    int continuation_count = code < 0x80 ? 0 : code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    if (continuation_count) code &= 0x3F >> continuation_count;
    while (continuation_count--) code = code << 6 | (*(*cursor)++ & 0x3F);
    return code;
}

/* Beyond ASCII, these are the spaces, two variation selectors and the byte order mark. */
static int is_separator(uint32_t code) {
    if (code < 0x80) return code && strchr(" ,-[]()'\";\t\n\r\v\f", (int)code);
    return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200B) ||
           code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000 ||
           code == 0xFE0E || code == 0xFE0F || code == 0xFEFF;
}

/* A trailing dash makes a range, such as "QsQh-". Skipping it would parse the range as one hand. */
static int is_trailing_dash(const uint8_t *token) {
    const char *suffix = (const char *)token + 1;
    return token[0] == '-' && !strchr(" -", token[-1]) &&
           !suffix[strspn(suffix, " \t\r\n,;])'\"")];
}

/* If the text starts with the lowercase `prefix`, in any case, advance past it and return 1. */
static int consume_prefix(const uint8_t **cursor, const char *prefix) {
    size_t length = 0;
    for (; prefix[length]; length++) {
        int lowercase_bit = prefix[length] >= 'a' ? 0x20 : 0;
        if (((*cursor)[length] | lowercase_bit) != prefix[length]) return 0;
    }
    *cursor += length;
    return 1;
}

/* Return the card of a code point in the Playing Cards block, or -1. */
static int decode_playing_card(uint32_t code) {
    int row = (int)(code >> 4) - FIRST_PLAYING_CARD_ROW;
    int column = code & 15;
    if (row < 0 || row > 3 || column == CARD_BACK_COLUMN || column == KNIGHT_COLUMN) return -1;
    if (column == JOKER_COLUMN) return row ? PE_JOKER : -1;
    int rank = column > KNIGHT_COLUMN ? column - 3 : column - 2;
    if (column == ACE_COLUMN) rank = ACE;
    return 4 * rank + 3 - row;
}

/* Parse one card in any notation, and return it or -1. */
static int parse_card(const uint8_t **cursor) {
    if (consume_prefix(cursor, "??")) return PE_UNKNOWN;
    if (consume_prefix(cursor, "joker") || consume_prefix(cursor, "jk")) return PE_JOKER;
    if (**cursor >= 0x80) return decode_playing_card(decode_code_point(cursor));
    int rank = RANK_PLUS_ONE[consume_prefix(cursor, "10") ? 'T' : *(*cursor)++] - 1;
    if (rank < 0) return -1;
    uint32_t code = decode_code_point(cursor);
    if (code >= FIRST_SUIT_SYMBOL && code <= LAST_SUIT_SYMBOL)
        return 4 * rank + 3 - (int)(code & 3);
    return code < 0x80 && SUIT_PLUS_ONE[code] ? 4 * rank + SUIT_PLUS_ONE[code] - 1 : -1;
}

/* Write at most PE_MAX_TEXT_CARDS `cards`, and return their count, or -1 if `text` is invalid. */
ptrdiff_t pe_parse_cards(const char *text, ptrdiff_t length, uint8_t *cards) {
    const uint8_t *cursor = (const uint8_t *)text;
    const uint8_t *end = cursor + length;
    int card_count = 0;
    int joker_count = 0;
    while (cursor < end) {
        const uint8_t *token = cursor;
        int card;
        if (RANK_PLUS_ONE[token[0]] && SUIT_PLUS_ONE[token[1]]) { /* the fast path, as in "As " */
            card = 4 * (RANK_PLUS_ONE[token[0]] - 1) + SUIT_PLUS_ONE[token[1]] - 1;
            cursor += token[2] == ' ' ? 3 : 2;
        } else if (is_separator(decode_code_point(&cursor))) {
            if (card_count > 0 && is_trailing_dash(token)) return -1;
            continue;
        } else {
            cursor = token;
            card = parse_card(&cursor);
            if (card == PE_JOKER && joker_count++) card = PE_JOKER + 1;
        }
        if (card < 0 || card_count == PE_MAX_TEXT_CARDS) return -1;
        cards[card_count++] = (uint8_t)card;
    }
    return card_count;
}
