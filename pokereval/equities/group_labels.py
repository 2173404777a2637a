"""The named ways to group a breakdown, such as by hit or by texture."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ..cards import UNKNOWN, format_cards, make_mask, unpack_cards
from ..cards.combos import Array, unpack_masks
from ..cards.flops import CARD_FEATURES, FLOP_FEATURES
from ..errors import PokerError, look_up_name, normalize_name
from ..games import Game
from ..hands.hit_classes import (
    compute_class_masks,
    get_class_mask,
    is_class,
    list_made_classes,
    name_made_classes,
    read_class,
    validate_board_size,
    validate_has_classes,
)
from .partition import BoardSet, Partition

type Labels = tuple[str, list[Hashable], list[Hashable]]
"""A heading, the label of each member of a partition, and the labels in the order to display."""

_OTHER_LABEL = "other"


def _label_combos_on_boards(
    game: Game, masks: Array, board_masks: Array, name_classes: Callable[[Array, Array], Array]
) -> Array:
    """Return the label of each of the combos `masks`, which must be the same on every board."""
    labels = np.empty(len(masks), object)
    is_labelled = np.zeros(len(masks), bool)
    hands = unpack_masks(masks, game.hand)
    for board_mask in board_masks[:, None]:
        is_live = masks & board_mask == 0
        board_labels = name_classes(hands[is_live], board_mask)
        if (is_labelled[is_live] & (labels[is_live] != board_labels)).any():
            raise PokerError(
                "a combo's class differs between these boards; name one board, or use hits for "
                "the mean over them"
            )
        labels[is_live] = board_labels
        is_labelled |= is_live
    return labels


def _label_by_class(
    partition: Partition, masks: Array, name: str, boards: BoardSet | None
) -> Labels:
    """Label by the class `name`, or by made class. Boards take the first known hand's class."""
    request = partition.request
    game = request.game
    validate_has_classes(game)
    if request.has_choices or request.run_count > 1:
        raise PokerError("grouping by hit needs one run, and the cards that each seat keeps")
    query_mask = get_class_mask(game, name) if name else 0

    def name_classes(hands: Array, board_masks: Array) -> Any:
        validate_board_size(int(board_masks[0]).bit_count())
        class_masks = compute_class_masks(game, hands, board_masks, query_mask)
        if name:
            return np.where(class_masks & query_mask, name, _OTHER_LABEL).astype(object)
        return name_made_classes(game, class_masks)

    board_mask = make_mask(request.board_cards)
    heading = "hit"
    if partition.seat is not None:
        board_masks = boards.masks | board_mask if boards else np.array([board_mask])
        labels = _label_combos_on_boards(game, masks, board_masks, name_classes)
    else:
        hand = next((hand.cards for hand in request.hands if UNKNOWN not in hand.cards), None)
        if hand is None:
            raise PokerError("grouping boards by hit needs a seat with known cards; use by_combo")
        hands = np.tile(np.frombuffer(hand, np.uint8), (len(masks), 1))
        labels = name_classes(hands, masks | board_mask)
        heading = f"hit of {format_cards(hand)}"
    return heading, labels.tolist(), [name, _OTHER_LABEL] if name else [*list_made_classes(game)]


def label_members(
    partition: Partition, masks: Array, key: object, boards: BoardSet | None
) -> Labels:
    """Return the labels that the name `key` gives to `masks`, the members of `partition`.

    `boards` are those to which the partition is restricted, if any.
    """
    if isinstance(key, str) and normalize_name(key) == "hit":
        return _label_by_class(partition, masks, "", boards)
    if is_class(key):
        return _label_by_class(partition, masks, read_class(key), boards)
    features = {}
    if partition.boards:
        features = FLOP_FEATURES if partition.boards.has_flops else CARD_FEATURES
    names = ", ".join(map(repr, ["hit", *features]))
    hint = f"a breakdown by {partition.heading} takes {names}, a class of hand, or a function"
    name_feature = look_up_name(key, features, "grouping", hint=hint)
    return str(key), [name_feature(unpack_cards(mask)) for mask in masks.tolist()], []
