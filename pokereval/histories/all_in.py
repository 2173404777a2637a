"""Decides whether a hand is an all-in, and extracts its cards and stakes."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from ..cards import FULL_DECK, parse_known_cards, remove_cards
from ..errors import PokerError, format_value
from ..games import get_game
from . import grammar
from .ledger import Ledger

BOARD_SIZE = 5
_GAME_BY_FAMILY = {
    "Hold'em": "holdem",
    "Omaha": "omaha",
    "PLO": "omaha",
    "Courchevel": "courchevel",
}


class Stake(NamedTuple):
    """What a live player put in the pot and took from it, in hundredths."""

    player: str
    hole_cards: bytes
    amount: int
    """All of the player's chips in the pot, without an uncalled bet."""
    won: int


class AllIn(NamedTuple):
    site: str
    number: str
    time: datetime
    tournament: str
    """Its number, or nothing in a cash game."""
    big_blind: int
    game: str
    currency: str
    hole_cards: bytes
    """Those of all the live players, in order."""
    board: bytes
    """The board at the last decision."""
    final_boards: list[bytes]
    """The complete board of each run."""
    live_stakes: list[Stake]
    bets: list[int]
    """The chips that count toward side pots, for each live player and then each folded one."""
    dead_money: int
    """The other chips, which go whole into the main pot."""


@lru_cache(maxsize=256)  # The hands of one table have the same description.
def _parse_game(description: str) -> tuple[str, str, str]:
    """Return the groups of the last match of `grammar.GAME`. They are empty if there is none."""
    matches = grammar.GAME.findall(description)
    return matches[-1] if matches else ("", "", "")


def _parse_board(text: str) -> bytes:
    return parse_known_cards(text.replace("[", " ").replace("]", " "), "the board")


def _parse_time(header: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = map(int, header.groups()[-6:])
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError as error:
        raise PokerError(f"its time is invalid: {error}") from None


def _find_decision_board(ledger: Ledger) -> bytes:
    """Return the board that showed at the last decision."""
    board_text = ""
    for name, cards in ledger.streets[: ledger.decision_street_count]:
        if name.startswith("SECOND"):
            raise PokerError("it has two boards while the players are still betting")
        board_text = cards.strip() or board_text
    return _parse_board(board_text)


def _validate_betting_has_ended(ledger: Ledger, live_players: list[str]) -> None:
    """Validate that at most one live player has chips behind, and that it faces no bet."""
    players = [player for player in live_players if ledger.chips_behind[player]]
    if len(players) > 1 or (players and ledger.bets[players[0]] < max(ledger.bets.values())):
        raise PokerError(f"the betting stops, but {format_value(players[-1])} has still to act")


def _list_live_stakes(ledger: Ledger, live_players: list[str]) -> list[Stake]:
    for player in ledger.winnings:
        if player not in live_players:
            raise PokerError(f"{format_value(player)} collects a pot, but is not a live player")
    texts = dict(grammar.find_lines(grammar.SHOWN_CARDS, ": shows ", ledger.body))
    if not texts.keys() >= set(live_players):
        texts = dict(grammar.SUMMARY_CARDS.findall(ledger.summary)) | texts
    stakes = []
    for player in live_players:
        if player not in texts:
            raise PokerError(f"the cards of {format_value(player)} are not shown")
        cards = parse_known_cards(texts[player], "a shown hand")
        stakes.append(Stake(player, cards, ledger.get_stake(player), ledger.winnings[player]))
    return stakes


def _list_bets(ledger: Ledger, live_players: list[str]) -> list[int]:
    """Return the chips that count toward side pots, for `live_players` and then the others."""
    players = live_players + [name for name in ledger.bets if name in ledger.folded_players]
    # An ante that every live player posts caps a short stack's share, as a bet does.
    if ledger.antes.keys() >= set(live_players):
        return [ledger.bets[player] + ledger.antes[player] for player in players]
    return [ledger.bets[player] for player in players]


def _list_final_boards(ledger: Ledger, board: bytes, hole_cards: bytes) -> list[bytes]:
    """Return the complete board of each run, which starts with `board`."""
    streets = [(name, _parse_board(cards)) for name, cards in ledger.streets if "[" in cards]
    # If a street were missing, its decisions would seem to have been made on an earlier board.
    board_sizes = [len(cards) for name, cards in streets if name != "PRE-FLOP"]
    if board_sizes[:3] != [3, 4, BOARD_SIZE]:
        raise PokerError("the flop, the turn or the river is missing")
    final_boards = [cards for _, cards in streets if len(cards) >= BOARD_SIZE]
    for final_board in final_boards:
        if len(final_board) != BOARD_SIZE or not final_board.startswith(board):
            raise PokerError("the river does not complete the board")
        if remove_cards(FULL_DECK, hole_cards + final_board) < 0:
            raise PokerError("a card is dealt twice, or is not in the deck")
    return final_boards


def _select_game(family: str, is_hi_lo: bool, live_stakes: list[Stake], seat_count: int) -> str:
    """Return the name of the game of `family` that deals the hole cards of `live_stakes`."""
    card_counts = {len(stake.hole_cards) for stake in live_stakes}
    name = _GAME_BY_FAMILY[family]
    if name == "omaha" and card_counts in ({5}, {6}):
        name += str(*card_counts)
    if is_hi_lo:
        name += "-hi-lo"
    game = get_game(name)
    if card_counts != {game.hand}:
        raise PokerError(f"the players show the wrong number of cards for {name}")
    if seat_count > game.max_seats:
        raise PokerError(f"it has {seat_count} players, but {name} takes at most {game.max_seats}")
    return name


def parse_all_in(header: re.Match[str]) -> AllIn | None:
    """Return the hand that `header` starts, if it is an all-in.

    Raise `PokerError` if the hand cannot be counted.
    """
    ledger = Ledger(header.string)
    live_players = [name for name in ledger.chips_behind if name not in ledger.folded_players]
    if len(live_players) < 2:
        return None
    description = header["description"]
    variant, family, hi_lo = _parse_game(description)
    if variant or not family:
        if all(ledger.chips_behind[player] for player in live_players):
            return None
        raise PokerError(f"the game is not supported: {format_value(description.strip(' -'))}")
    board = _find_decision_board(ledger)
    if len(board) == BOARD_SIZE:
        return None

    if "Cap" not in description.split():  # A cap ends the betting with chips behind.
        _validate_betting_has_ended(ledger, live_players)
    live_stakes = _list_live_stakes(ledger, live_players)
    hole_cards = b"".join([stake.hole_cards for stake in live_stakes])
    bets = _list_bets(ledger, live_players)
    tournament = grammar.TOURNAMENT.search(description)
    currency = ledger.currency_symbol or ("chips" if tournament else "play chips")
    if "\N{REPLACEMENT CHARACTER}" in currency + "".join(live_players):
        raise PokerError("a name or the currency is not in UTF-8")
    return AllIn(
        site=header["site"],
        number=header["number"],
        time=_parse_time(header),
        tournament=tournament[1] if tournament else "",
        big_blind=ledger.big_blind,
        game=_select_game(family, bool(hi_lo), live_stakes, len(bets)),
        currency=currency,
        hole_cards=hole_cards,
        board=board,
        final_boards=_list_final_boards(ledger, board, hole_cards),
        live_stakes=live_stakes,
        bets=bets,
        dead_money=ledger.pot - sum(bets),
    )
