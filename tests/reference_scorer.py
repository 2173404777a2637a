"""A slow scorer of any game. It reads the fields of a `Game`, and shares no code with the package.

Cards and values are those of tests/reference.py.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

from tests.reference import (
    ACE_LOW_RANKINGS,
    BADUGI_RANKINGS,
    DECK,
    RANKS,
    count_pips,
    evaluate_best,
    get_category_order,
)

SUIT_LETTERS = {"clubs": "c", "diamonds": "d", "hearts": "h", "spades": "s"}
CATEGORIES_BY_QUALIFIER = {"three of a kind": "trips", "straight": "straight", "pair": "pair"}
NEGATIVE_SUITS_BY_SCHEME = {"red": "cs", "black": "dh"}


def list_card_points(card, scheme):
    """Return every point value that `card` may take. `scheme` is a `Part.values`."""
    face = count_pips(card)
    if scheme == "diamonds":
        return [face if card[1] == "d" else 0]
    if face == 14:
        points = [1, 15 if scheme == "ace-15" else 11]
    elif face > 10:
        points = [Fraction(1, 2) if scheme == "halves" else 10]
    else:
        points = [face]
    if card[1] in NEGATIVE_SUITS_BY_SCHEME.get(scheme, ""):
        return [-value for value in points]
    return points


def score_points(cards, part):
    points_by_card = [list_card_points(card, part.values) for card in cards]
    totals = {sum(points) for points in product(*points_by_card)}
    if part.goal == "max":
        is_qualified = part.qualifier is None or max(totals) >= part.qualifier
        return (max(totals),) if is_qualified else ()
    if part.goal == "min":
        return (-min(totals),)
    return max((-abs(total - part.goal), -total if part.under else total) for total in totals)


def score_emptied_hand(hand, killed_ranks, step):
    """Return a value that is greater the sooner `killed_ranks`, `step` at a time, empty `hand`."""
    for killed_count in range(step, len(killed_ranks) + step, step):
        if all(card[0] in killed_ranks[:killed_count] for card in hand):
            return (-killed_count,)
    return ()


def score_suit_card(cards, part, board):
    """Return the value of the highest or lowest of `cards` in the suit that `part` names."""
    if part.ranking == "split":
        # A board card sets the suit. Its distance from an eight sets the direction, if it has one.
        split_card = board[part.card - 1]
        suit = split_card[1]
        direction = count_pips(split_card) - 8
        if direction == 0:
            return ()
    else:
        suit = SUIT_LETTERS.get(part.suit)
        direction = 1 if part.goal == "max" else -1
    values = [(direction * count_pips(card, part.ace_low),) for card in cards if card[1] == suit]
    return max(values, default=())


def meets_qualifier(value, part):
    if part.qualifier is None:
        return True
    if part.ranking == "high":
        return value[0] >= get_category_order(CATEGORIES_BY_QUALIFIER[part.qualifier], "high")
    # A badugi's value starts with its size, and another low's with its negated category.
    is_unpaired = value[0] == (4 if part.ranking in BADUGI_RANKINGS else 0)
    max_face = count_pips(str(part.qualifier), part.ranking in ACE_LOW_RANKINGS)
    return is_unpaired and -value[1] <= max_face


def find_followed_ranks(follow, upcards):
    """Return the ranks that `follow` makes wild, or None if `upcards` has no trigger."""
    trigger_ranks = follow.triggers.split()
    trigger_indices = [index for index, card in enumerate(upcards) if card[0] in trigger_ranks]
    if not trigger_indices:
        return None
    wild_ranks = []
    if len(trigger_indices) >= (follow.nth or 1):
        deciding_index = trigger_indices[follow.nth - 1] if follow.nth else trigger_indices[-1]
        if deciding_index + 1 < len(upcards):
            wild_ranks.append(upcards[deciding_index + 1][0])
    ends_with_trigger = not follow.nth and trigger_indices[-1] == len(upcards) - 1
    if follow.triggers_wild or ends_with_trigger:
        wild_ranks += trigger_ranks
    return wild_ranks


def score_part(game, part, hand, down_cards, board, wild_cards, chosen_row):
    """Return the value of `hand` for `part`. `chosen_row` counts from 1, and 0 allows any row."""
    killed_ranks = [board[position][0] for position in game.kill_positions]
    live_cards = [card for card in hand if card[0] not in killed_ranks]
    if part.ranking == "points":
        return score_points(live_cards, part)
    if part.ranking == "emptied":
        return score_emptied_hand(hand, killed_ranks, part.step)
    if part.ranking in ("suit", "split"):
        return score_suit_card([card for card in down_cards if card in live_cards], part, board)

    bugs = ["Jk"] if game.wilds.bug_mask else []
    wild_cards = [card for card in wild_cards if card not in bugs]
    uses = game.get_uses(part)
    if chosen_row:
        uses = [uses[chosen_row - 1]]
    values = []
    for take, positions in uses:
        board_cards = [board[position] for position in positions]
        if game.kill_board:
            board_cards = [card for card in board_cards if card[0] not in killed_ranks]
        values.append(evaluate_best(live_cards, board_cards, part.ranking, take, wild_cards, bugs))
    best_value = max(values)
    return best_value if best_value and meets_qualifier(best_value, part) else ()


def split_down_and_up(game, hand):
    if isinstance(hand, tuple):
        return hand
    if game.down:
        return hand[: game.down], hand[game.down :]
    return hand, []


def list_wild_cards(game, shared_wild_ranks, down_cards):
    """Return the cards that are wild for the player who holds `down_cards`."""
    wild_ranks = list(shared_wild_ranks)
    if game.wilds.rule == "low-hole":
        wild_ranks.append(min(down_cards, key=count_pips)[0])
    wild_cards = ["Jk", "Jq"]  # the two jokers
    for number, card in enumerate(DECK):
        if card[0] in wild_ranks or game.wilds.wild_mask >> number & 1:
            wild_cards.append(card)
    return wild_cards


def select_paid_groups(game, winners_by_part, player_count):
    """Return the lists of players among which the pot is divided equally."""
    for part, winners in zip(game.parts, winners_by_part):
        if part.scoop and winners:
            return [winners]
    if game.need:
        wins = Counter(player for winners in winners_by_part for player in winners)
        qualifiers = [player for player in range(player_count) if wins[player] >= game.need]
        return [qualifiers] if qualifiers else []
    return [winners for winners in winners_by_part if winners]


def compute_shares(game, hands, board, upcards=None, rows=None):
    """Return each seat's share of the pot.

    Each of `hands` is one player's down cards and then up-cards, as one list or a tuple of two.
    `upcards` is the order in which the up-cards were dealt, and `rows` has each player's row.
    """
    hands = [split_down_and_up(game, hand) for hand in hands]
    seat_count = len(hands) // game.entries
    shares = [0] * seat_count
    shared_wild_ranks = [RANKS[seat_count - 2]] if game.wilds.rule == "players" else []
    if game.follow:
        if not upcards:
            streets = zip(*(up_cards for _, up_cards in hands))
            upcards = [card for street in streets for card in street]
        followed_ranks = find_followed_ranks(game.follow, upcards)
        if followed_ranks is None and game.follow.carry:
            return shares
        shared_wild_ranks += followed_ranks or []

    winners_by_part = []
    for part in game.parts:
        values = []
        for player, (down_cards, up_cards) in enumerate(hands):
            hand = [*down_cards, *up_cards]
            wild_cards = list_wild_cards(game, shared_wild_ranks, down_cards)
            chosen_row = rows[player] if rows else 0
            values.append(score_part(game, part, hand, down_cards, board, wild_cards, chosen_row))
        winners = [player for player, value in enumerate(values) if value and value == max(values)]
        winners_by_part.append([(player + part.pay_left) % len(hands) for player in winners])

    paid_groups = select_paid_groups(game, winners_by_part, len(hands))
    for players in paid_groups:
        for player in players:
            shares[player // game.entries] += Fraction(1, len(players) * len(paid_groups))
    return shares
