"""Running it twice or more: parsing and validation of several boards for one deal."""

from itertools import combinations
from typing import Any

from ..cards import CARD_NAMES, UNKNOWN, CardsLike, parse_cards, validate_cards
from ..containers import is_collection, read_list
from ..deals.request import Request, validate_deck_size, validate_distinct_board
from ..errors import PokerError, format_count, format_value, validate_int
from ..games import MAX_RUNS, Game
from ..games.board import (
    count_positions,
    format_board,
    get_face_up_cards,
    list_pending_positions,
    materialize_board,
    read_board,
    validate_board_order,
)


def _read_run(game: Game, shared_board: bytes, run: CardsLike, label: str) -> bytes:
    """Return the board of `run`, which either repeats `shared_board` or has only later cards."""
    validate_board_order(game, run)
    run = materialize_board(run)
    shared_cards = get_face_up_cards(shared_board)
    if shared_cards and count_positions(run) != game.board:
        new_cards = parse_cards(run or "", label)
        if set(new_cards).isdisjoint(shared_cards):
            positions = list_pending_positions(game, shared_board)
            if len(new_cards) > len(positions):
                raise PokerError(
                    f"{label} has {format_count(len(new_cards), 'card')}; give all {game.board}, "
                    f"or the {len(positions)} that follow the board"
                )
            cards_by_position = dict(zip(sorted(positions[: len(new_cards)]), new_cards))
            return bytes(map(cards_by_position.get, range(game.board), shared_board))
    board = read_board(game, run)
    if any(shared not in (UNKNOWN, card) for shared, card in zip(shared_board, board)):
        raise PokerError(f"{label} does not start with the board that all runs share")
    return board


def _count_common_prefix(game: Game, boards: list[bytes]) -> int:
    """Return how many of the first cards turned are the same in all `boards`.

    Unless positions matter, the cards of a street may be written in any order.
    """
    common_count = 0
    if not game.is_layout:
        for street in game.street_positions:
            if len({frozenset(board[position] for position in street) for board in boards}) > 1:
                break
            common_count += len(street)
    for position in game.turn_order[common_count:]:
        if len({board[position] for board in boards}) > 1:
            break
        common_count += 1
    # Face-down positions are equal, but will be dealt separately.
    return min(common_count, *(len(get_face_up_cards(board)) for board in boards))


def _read_runs(game: Game, board: CardsLike, runs: Any) -> tuple[bytes, list[bytes]]:
    """Return the board that all of `runs` share, and the board of each.

    They may share only the cards of `board` or, if it has none, the cards that all start with.
    """
    if not game.board:
        raise PokerError(f"{game.name} has no board to run more than once")
    shared_board = read_board(game, board)
    boards = [
        _read_run(game, shared_board, run, f"run {run_number}")
        for run_number, run in enumerate(read_list(runs, "runs", MAX_RUNS), 1)
    ]
    if not boards:
        raise PokerError("runs needs at least one board")
    unshared_positions = list_pending_positions(game, shared_board)
    if len(boards) == 1 or not get_face_up_cards(shared_board):
        unshared_positions = list(game.turn_order[_count_common_prefix(game, boards) :])
    unshared_cards = [
        {cards[position] for position in unshared_positions} - {UNKNOWN} for cards in boards
    ]
    for first, second in combinations(range(len(boards)), 2):
        label = f"runs {first + 1} and {second + 1}"
        if _count_common_prefix(game, [boards[first], boards[second]]) == game.board:
            raise PokerError(f"{label} have the same cards, and none is to come")
        if duplicates := unshared_cards[first] & unshared_cards[second]:
            raise PokerError(
                f"{CARD_NAMES[min(duplicates)]} is dealt twice, in {label}; a card that every run "
                "shares goes in the board"
            )
    shared_board = bytes(
        UNKNOWN if position in unshared_positions else card
        for position, card in enumerate(boards[0])
    )
    return shared_board, boards


def read_complete_runs(game: Game, board: CardsLike, runs: Any) -> list[bytes]:
    """Return the board of each of `runs`, which must have no card to come."""
    _, boards = _read_runs(game, board, runs)
    for run_number, run_board in enumerate(boards, 1):
        if missing_count := run_board.count(UNKNOWN):
            raise PokerError(
                f"run {run_number} lacks {format_count(missing_count, 'card')}; give all "
                f"{game.board}, or those that follow the board"
            )
    return boards


def read_partial_runs(game: Game, board: CardsLike, runs: Any) -> tuple[str, list[bytes]]:
    """Return the text of the shared board, and the board of each run, for `equity`.

    `runs` is a count, or has the cards so far of each run.
    """
    if isinstance(runs, str):
        raise PokerError(f"runs must be a number or a list of boards, not {format_value(runs)}")
    if not is_collection(runs):
        runs = [""] * validate_int(runs, "runs", 1, MAX_RUNS)
    shared_board, boards = _read_runs(game, board, runs)
    if len(boards) == 1:
        shared_board = boards[0]
    return format_board(game, shared_board), boards


def attach_runs(request: Request, boards: list[bytes]) -> Request:
    """Return `request` with a run for each of `boards`, whose further cards it validates."""
    game = request.game
    if game.board != len(boards[0]):
        raise PokerError(f"runs cannot be used once {game.name} needs its common card")
    groups = [("a hand", request.hole_cards), ("the board", request.board)]
    groups.append(("the dead cards", request.dead))
    for run_number, board in enumerate(boards, 1):
        cards = [
            card if shared == UNKNOWN else UNKNOWN for shared, card in zip(request.board, board)
        ]
        groups.append((f"run {run_number}", bytes(cards)))
    runs = tuple(
        bytes(card if shared == UNKNOWN else shared for shared, card in zip(request.board, cards))
        for cards in validate_cards(groups, game.deck_mask)[-len(boards) :]
    )
    request = request._replace(runs=runs).replace_cards(request.hands, request.board, request.dead)
    if game.distinct_board and len(runs) > 1:
        for run in runs:
            validate_distinct_board(game, run)
        request = request.add_assumptions("cards that paired one run are returned for the next")
    validate_deck_size(request)
    return request
