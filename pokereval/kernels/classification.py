"""The kernels that classify many hands: row by row, or as a total weight for each class.

The nut classes are slower than the others, so only those in the parameter `nut_mask` are found.
"""

import numpy as np

from .hand_classifier import BoardCache, HitRules, analyze_board, classify_hand
from .nut_classifier import ThreatCache, classify_nuts, sort_threats
from .records import Array2D, Floats, Ints
from .toolchain.decorators import kernel

CLASS_MASK_BYTES = 6


@kernel
def classify_rows(
    rules: HitRules,
    cache: BoardCache,
    threats: ThreatCache,
    nut_mask: int,
    hands: Array2D[np.uint8],
    board_masks: Ints,
    out: Ints,
) -> None:
    """Write each hand's class mask to `out`. `board_masks` has a mask for each, or one for all."""
    board = analyze_board(rules, cache, board_masks[0])
    for row in range(len(hands)):
        is_new_board = len(board_masks) > 1 and board_masks[row] != board.card_mask
        if is_new_board:
            board = analyze_board(rules, cache, board_masks[row])
        out[row] = classify_hand(rules, cache, board, hands[row])
        if nut_mask:
            if threats.is_sorted and (is_new_board or row == 0):
                sort_threats(rules, cache, threats, board)
            out[row] |= classify_nuts(rules, cache, threats, board, hands[row], out[row], nut_mask)


@kernel
def accumulate_class_masks(
    rules: HitRules,
    cache: BoardCache,
    threats: ThreatCache,
    nut_mask: int,
    hands: Array2D[np.uint8],
    hand_masks: Ints,
    hand_weights: Floats,
    board_masks: Ints,
    board_multiplicities: Ints,
    out: Array2D[np.float64],
) -> None:
    """Add the weight of each hand, on each board that does not block it, to `out`.

    `out[i]` is a histogram of byte i of the class masks, which is faster than a loop over the bits.
    """
    for board_index in range(len(board_masks)):
        board = analyze_board(rules, cache, board_masks[board_index])
        if nut_mask and threats.is_sorted:
            sort_threats(rules, cache, threats, board)
        for row in range(len(hands)):
            if hand_masks[row] & board.card_mask:
                continue
            hand = hands[row]
            weight = hand_weights[row] * board_multiplicities[board_index]
            class_mask = classify_hand(rules, cache, board, hand)
            byte_count = 4
            if nut_mask:
                class_mask |= classify_nuts(
                    rules, cache, threats, board, hand, class_mask, nut_mask
                )
                byte_count = CLASS_MASK_BYTES
            for byte_index in range(byte_count):
                out[byte_index, np.uint64(class_mask >> 8 * byte_index & 0xFF)] += weight
