"""How much of a range is in each hit class, on one board, on several, or over many flops."""

__lazy_modules__ = ["pokereval.plots"]

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import costs
from ..cards import CardsLike, format_cards, make_mask, unpack_cards, validate_cards
from ..cards.combos import Array, pack_masks, unpack_masks
from ..cards.flops import FlopPattern, parse_flop_pattern
from ..cards.suits import (
    canonicalize_masks,
    find_stabilizer,
    list_canonical_masks,
    list_permuted_masks,
)
from ..deals.candidates import iterate_hand_chunks
from ..deals.request import read_dead
from ..display import Table, Tabular, format_percent, truncate_text
from ..errors import PokerError, format_count, prefix_errors
from ..execution.executors import OptionalExecutor
from ..execution.runner import MAX_SECONDS, Chunk, Progress, Runner, read_runner, split_steps
from ..games import Game, GameLike, get_game
from ..games.board import read_board
from ..hands.batches import is_one_row, read_batch
from ..hands.board_masks import read_board_masks
from ..hands.hit_classes import (
    DRAW_CLASSES,
    build_hit_rules,
    get_class_mask,
    is_class,
    list_low_classes,
    list_made_classes,
    read_class,
    validate_board_size,
    validate_has_classes,
)
from ..kernels.cartesian_product import list_completions
from ..kernels.classification import CLASS_MASK_BYTES, accumulate_class_masks
from ..kernels.hand_classifier import create_board_cache
from ..kernels.nut_classifier import NUT_CLASSES_MASK, create_threat_cache
from ..plots import plot_bars
from ..ranges import Range

type Boards = Array | FlopPattern
"""The mask of each board, or all the flops that fit a pattern."""

_MAX_FLOPS_PER_HAND = 2000
"""The approximate number of flops classified per hand, after the reduction by suit symmetry."""
_BITS_BY_BYTE = np.arange(256)[:, None] >> np.arange(8) & 1
_LISTED_NUT_CLASSES = (
    "nuts",
    "nut-full-house",
    "nut-flush",
    "nut-straight",
    "top-set",
    "top-two",
    "tptk",
)


class _HitsQuery(NamedTuple):
    """The validated arguments of `hits`."""

    range: Range
    boards: Boards
    dead: bytes
    board: bytes
    """The cards of the board if there is only one."""

    def sum_weights(self, nut_mask: int, runner: Runner) -> Array:
        """Return the total weight of each class bit. Of the nut classes, count `nut_mask`."""
        histograms = np.zeros((CLASS_MASK_BYTES, 256))
        classify_chunk = partial(_classify_chunk, self.range.game, nut_mask)
        results = runner.map_with_chunks(classify_chunk, _generate_chunks(self, nut_mask))
        with runner.report_progress("boards") as report, closing(results):
            for chunk, chunk_histograms in results:
                histograms += chunk_histograms
                report(chunk.stop / max(len(self.range), 1))
        return (histograms @ _BITS_BY_BYTE).ravel()


class _ClassWeights(Mapping[str, float]):
    """The weight of each class over `divisor`. A key may have any spelling, and a trailing +."""

    def __init__(
        self, game: Game, names: tuple[str, ...], get_weight: Callable[[str], float], divisor: float
    ) -> None:
        self._game = game
        self._names = names
        self._get_weight = get_weight
        self._divisor = divisor

    def __getitem__(self, name: str) -> float:
        return self._get_weight(name) / self._divisor

    def __contains__(self, name: object) -> bool:
        return is_class(name, self._game)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))


class Hits(Tabular):
    """The result of `hits`. On one board, `hits["top-pair+"]` is that part of the range."""

    def __init__(self, query: _HitsQuery, board_count: int, bit_weights: Array) -> None:
        self._query = query
        self._game = query.range.game
        self._bit_weights = bit_weights
        self._counted_mask = ~NUT_CLASSES_MASK
        self._made_classes = list_made_classes(self._game)
        self._total_weight = float(bit_weights[: len(self._made_classes)].sum())
        self.boards = board_count
        """The number of boards."""
        self.total = self._total_weight / board_count
        """The weight of the combos that a board does not block, averaged over the boards."""

    def _get_weight(self, name: str) -> float:
        """Return the total weight of the class `name`. A nut class is counted on first use."""
        class_mask = get_class_mask(self._game, name)
        if nut_mask := class_mask & ~self._counted_mask:
            for listed_name in _LISTED_NUT_CLASSES:
                nut_mask |= get_class_mask(self._game, listed_name) & ~self._counted_mask
            bit_weights = self._query.sum_weights(nut_mask, Runner(progress=None))
            self._bit_weights = np.maximum(self._bit_weights, bit_weights)
            self._counted_mask |= nut_mask
        bits = class_mask >> np.arange(len(self._bit_weights)) & 1
        return float(self._bit_weights @ bits)

    def _map_classes(self, divisor: float) -> Mapping[str, float]:
        names = (*self._made_classes, *DRAW_CLASSES, *list_low_classes(self._game))
        if self._query.board:  # Over many boards, the nut classes take too long to list by default.
            names += (*_LISTED_NUT_CLASSES, "bottom-pair")
        return _ClassWeights(self._game, names, self._get_weight, divisor)

    @property
    def combos(self) -> Mapping[str, float]:
        """The part of `total` that is in each class."""
        return self._map_classes(self.boards)

    @property
    def share(self) -> Mapping[str, float]:
        """The probability that a hand dealt from the range is in each class."""
        return self._map_classes(self._total_weight)

    def __getitem__(self, name: str) -> Range:
        hand_range, _, dead, board = self._query
        if not board:
            raise PokerError("a class is a range only on one board; here, use combos or share")
        return (hand_range & Range(f"@{read_class(name)}", self._game, board=board)).without(dead)

    @property
    def _pattern_text(self) -> str:
        boards = self._query.boards
        return boards.text if isinstance(boards, FlopPattern) else ""

    def as_dict(self) -> dict[str, Any]:
        return {
            "game": self._game.name,
            "range": str(self._query.range),
            "board": format_cards(self._query.board) or self._pattern_text,
            "dead": format_cards(self._query.dead),
            "boards": self.boards,
            "total": self.total,
            "combos": dict(self.combos),
            "share": dict(self.share),
        }

    def to_columns(self) -> dict[str, Any]:
        share = self.share
        return {
            "class": list(share),
            "combos": list(self.combos.values()),
            "share": list(share.values()),
            "or better": [
                share[f"{name}+"] if name in self._made_classes else np.nan for name in share
            ],
        }

    def _format_note(self) -> str:
        boards = f"on average over {format_count(self.boards, 'board')}"
        if self._query.board:
            boards = f"on {format_cards(self._query.board, ' ')}"
        elif self._pattern_text:
            boards += f" of {self._pattern_text}"
        noun = "combo" if self.total == 1 else "combos"
        range_text = truncate_text(str(self._query.range))
        return f"{range_text}: {_format_weight(self.total)} {noun} {boards}"

    def to_table(self) -> Table:
        columns = self.to_columns()
        rows = [
            [
                name,
                _format_weight(weight),
                format_percent(share, 2),
                format_percent(cumulative_share, 2) if name in self._made_classes else "",
            ]
            for name, weight, share, cumulative_share in zip(*columns.values())
            if weight
        ]
        return Table(list(columns), rows, self._format_note())

    def plot(self) -> Any:
        """Return a matplotlib Figure of the share of each class that the range has."""
        shares = {name: share for name, share in self.share.items() if share}
        made_shares = {name: shares.pop(name) for name in self._made_classes if name in shares}
        groups = {"made classes": made_shares, "other classes, which overlap": shares}
        return plot_bars(groups, self._format_note(), "share of the range, %")


def _format_weight(weight: float) -> str:
    return f"{weight:,.2f}".removesuffix(".00")


def _classify_chunk(game: Game, nut_mask: int, chunk: Chunk) -> Array:
    """Return the histograms of `accumulate_class_masks` for the hands and boards of `chunk`."""
    histograms = np.zeros((CLASS_MASK_BYTES, 256))
    cards, masks, weights, boards, multiplicities = chunk.data
    accumulate_class_masks(
        build_hit_rules(game),
        create_board_cache(),
        create_threat_cache(len(cards)),
        nut_mask,
        cards,
        masks,
        weights,
        boards,
        multiplicities,
        histograms,
    )
    return histograms


def _merge_duplicates(masks: Array, weights: Array) -> tuple[Array, Array]:
    """Return the distinct `masks`, and the sum of `weights` for each."""
    distinct_masks, inverse = np.unique(masks, return_inverse=True)
    return distinct_masks, np.bincount(inverse, weights)


def _list_flops(pattern: FlopPattern, unseen_mask: int) -> Array:
    flops = list_completions(0, 3, unseen_mask)
    return flops[pattern.match_flops(flops)]


def _reduce_by_suit_symmetry(
    game: Game, masks: Array, weights: Array, dead_mask: int, pattern: FlopPattern
) -> tuple[Array, ...]:
    """Return hands, weights, flops and multiplicities that are equivalent to `masks` on `pattern`.

    Either the hands or the flops can be reduced to suit orbits, but not both. The flops are reduced
    if a hand has two cards, and otherwise the hands, which can then be far more numerous.
    """
    masks, weights = _merge_duplicates(canonicalize_masks(masks, [dead_mask]), weights)
    unseen_mask = game.deck_mask & ~dead_mask
    if game.hand > 2:
        flops = _list_flops(pattern, unseen_mask)
        return masks, weights, flops, np.ones_like(flops)
    # Canonical flops need a suit-symmetric range, so spread each weight evenly over its orbit.
    permuted = list_permuted_masks(masks)[find_stabilizer(dead_mask)]
    masks, weights = _merge_duplicates(permuted.ravel(), np.tile(weights, len(permuted)))
    flops, multiplicities = list_canonical_masks(3, unseen_mask)
    is_match = pattern.match_flops(flops)
    return masks, weights / len(permuted), flops[is_match], multiplicities[is_match]


def _generate_chunks(query: _HitsQuery, nut_mask: int) -> Iterator[Chunk]:
    """Yield the work for `query`.

    A chunk's `stop` measures progress in hands. A hand counts by the fraction of its boards done.
    """
    hand_range, boards, dead, _ = query
    game = hand_range.game
    dead_mask = make_mask(dead)
    # The nut classes also need every pair of cards on each board.
    overhead_hand_count = 5000 if nut_mask else 10
    done_count = 0
    for cards, weights in iterate_hand_chunks(hand_range):
        hand_count = len(cards)
        masks = pack_masks(cards)
        if dead_mask:
            is_live = masks & dead_mask == 0
            cards, masks, weights = (array[is_live] for array in (cards, masks, weights))
        if isinstance(boards, FlopPattern):
            masks, weights, board_masks, multiplicities = _reduce_by_suit_symmetry(
                game, masks, weights, dead_mask, boards
            )
            cards = unpack_masks(masks, game.hand)
        else:
            board_masks = boards
            multiplicities = np.ones_like(boards)
        seconds_per_board = (len(cards) + overhead_hand_count) * costs.HITS_HAND_SECONDS
        for chunk in split_steps(len(board_masks), seconds_per_board):
            board_slice = slice(chunk.start, chunk.stop)
            data = (cards, masks, weights, board_masks[board_slice], multiplicities[board_slice])
            stop = done_count + hand_count * chunk.stop // len(board_masks)
            yield Chunk(done_count, stop, chunk.seconds, data)
        done_count += hand_count


def _read_boards(game: Game, board: Any, dead: bytes) -> Boards:
    """Return the boards that the argument `board` names. If it is blank, they are all flops."""
    if pattern := parse_flop_pattern(board):
        return pattern
    if isinstance(board, str):
        read_board(game, board)  # Its errors describe the patterns too, and name no row.
    is_single = is_one_row(board)
    rows = [board] if is_single else read_batch(board, "board", 2)
    masks = read_board_masks(game, rows, labels_rows=not is_single)
    if is_single and not masks[0]:
        return FlopPattern()
    if not len(masks):
        raise PokerError("the list of boards is empty; leave it out for all flops")
    for row in np.flatnonzero((np.bitwise_count(masks) < 3) | (masks & make_mask(dead) != 0)):
        # This row is invalid, and one of these checks raises the reason.
        cards = unpack_cards(int(masks[row]))
        with nullcontext() if is_single else prefix_errors(f"row {row}"):
            validate_cards([("the board", cards), ("the dead cards", dead)], game.deck_mask)
            validate_board_size(len(cards))
    return masks


def hits(
    hands: Any,
    board: Any = "",
    dead: CardsLike = "",
    game: GameLike | None = None,
    *,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Hits:
    """Return the weight of the range `hands` in each hit class, such as top pair or flush draw.

    `board` is one board, a list of them, or a pattern of flops such as K72r. Without it, the result
    is exact over all flops.

    >>> result = pe.hits("15%", board="Ks9h4h")
    >>> result.combos["top-pair"], result["set"]
    (48.0, Range('KhKd,KhKc,KdKc,9s9d,9s9c,9d9c'))
    >>> round(pe.hits("22+").share["set"], 4)
    0.1078
    """
    game = get_game(game or (hands.game if isinstance(hands, Range) else "holdem"))
    runner = read_runner(threads, executor, progress)
    (dead_cards,) = validate_cards([("the dead cards", read_dead(dead))], game.deck_mask)
    validate_has_classes(game)
    boards = _read_boards(game, board, dead_cards)
    single_board = b""
    if isinstance(boards, FlopPattern):
        board_count = len(_list_flops(boards, game.deck_mask & ~make_mask(dead_cards)))
        classified_count = min(board_count, _MAX_FLOPS_PER_HAND)
    else:
        board_count = len(boards)
        classified_count = board_count
        if board_count == 1:
            single_board = unpack_cards(int(boards[0]))[::-1]
    hand_range = Range.parse_for_seat(hands, game, single_board)
    combo_count = len(hand_range)
    if combo_count * classified_count * costs.HITS_HAND_SECONDS > MAX_SECONDS:
        raise PokerError(
            f"classifying {combo_count:,} combos on {board_count:,} boards would take over an "
            "hour; reduce hands or board"
        )
    query = _HitsQuery(hand_range, boards, dead_cards, single_board)
    bit_weights = query.sum_weights(0, runner)
    if not bit_weights.any():
        raise PokerError(
            f"the range {truncate_text(str(hand_range))!r} has no hand beside the known cards"
        )
    return Hits(query, board_count, bit_weights)
