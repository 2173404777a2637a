"""A slow classifier of what a hand hits, which follows the manual's table of classes.

A card is 4 * rank + suit. `min_rank` is the deck's lowest rank: 0, or 4 in the short deck.
"""

from collections import Counter
from functools import cache
from itertools import combinations

ACE = 12
STRAIGHT_OR_BETTER = ["straight-flush", "quads", "full-house", "flush", "straight"]
SHORT_DECK_STRAIGHT_OR_BETTER = ["straight-flush", "quads", "flush", "full-house", "straight"]
MIN_WRAP_OUTS = 9


def get_class_order(min_rank):
    """Return the classes from a straight up, best first, and then "nothing"."""
    return [*(SHORT_DECK_STRAIGHT_OR_BETTER if min_rank else STRAIGHT_OR_BETTER), "nothing"]


def get_ranks(cards):
    return tuple(card // 4 for card in cards)


def find_straight_top(ranks, min_rank):
    """Return the top rank of the straight that five `ranks` make, or 0 if they make none."""
    if sorted(ranks) == [*range(min_rank, min_rank + 4), ACE]:
        return min_rank + 3
    is_straight = len(set(ranks)) == 5 and max(ranks) - min(ranks) == 4
    return max(ranks) if is_straight else 0


@cache
def evaluate_five(ranks, is_flush, min_rank):
    """Return a value that ends in the class name. Every class below a straight is "nothing"."""
    class_order = get_class_order(min_rank)
    straight_top = find_straight_top(ranks, min_rank)
    groups = sorted(((size, rank) for rank, size in Counter(ranks).items()), reverse=True)
    conditions = {
        "straight-flush": straight_top > 0 and is_flush,
        "quads": groups[0][0] == 4,
        "full-house": [size for size, _ in groups] == [3, 2],
        "flush": is_flush,
        "straight": straight_top > 0,
        "nothing": True,
    }
    name = next(name for name in class_order if conditions[name])
    tiebreak_ranks = [straight_top] if straight_top else [rank for _, rank in groups]
    return -class_order.index(name), tiebreak_ranks, name


def list_playable_hands(hand, board, is_omaha):
    """Return every five items, cards or ranks, that `hand` may play on `board`."""
    if is_omaha:
        return [two + three for two in combinations(hand, 2) for three in combinations(board, 3)]
    return list(combinations(hand + board, 5))


def evaluate_best(playable_hands, min_rank):
    return max(
        evaluate_five(get_ranks(cards), len({card % 4 for card in cards}) == 1, min_rank)
        for cards in playable_hands
    )


@cache
def classify_below_straight(hole_ranks, board_ranks):
    pocket_ranks = {rank for rank in hole_ranks if hole_ranks.count(rank) > 1}
    matched_ranks = set(hole_ranks) & set(board_ranks)
    top_rank, *lower_ranks = sorted(set(board_ranks), reverse=True)
    second_rank = max(lower_ranks, default=top_rank)
    board_pair_rank = max((rank for rank in board_ranks if board_ranks.count(rank) > 1), default=0)
    playing_ranks = [rank for rank in matched_ranks if rank >= board_pair_rank]
    conditions = {  # best first
        "set": bool(pocket_ranks & matched_ranks),
        "trips": any(board_ranks.count(rank) == 2 for rank in matched_ranks),
        "two-pair": len(playing_ranks) > 1,
        "overpair": any(rank > top_rank for rank in pocket_ranks),
        "top-pair": top_rank in matched_ranks,
        "high-pocket-pair": any(second_rank < rank < top_rank for rank in pocket_ranks),
        "middle-pair": second_rank in matched_ranks,
        "weak-pair": bool(pocket_ranks | matched_ranks),
        "ace-high": ACE in hole_ranks,
        "nothing": True,
    }
    return next(name for name, is_met in conditions.items() if is_met)


@cache
def list_straight_draws(hole_ranks, board_ranks, is_omaha, min_rank):
    def find_best_top(playable_hands):
        return max((find_straight_top(ranks, min_rank) for ranks in playable_hands), default=0)

    # For each rank that gives the hand a better straight than the board's, its unseen cards.
    out_counts = {}
    for rank in range(min_rank, ACE + 1):
        next_board = (*board_ranks, rank)
        board_top = 0 if is_omaha else find_best_top(combinations(next_board, 5))
        if find_best_top(list_playable_hands(hole_ranks, next_board, is_omaha)) > board_top:
            out_counts[rank] = 4 - (hole_ranks + board_ranks).count(rank)

    if is_omaha and sum(out_counts.values()) >= MIN_WRAP_OUTS:
        return ["wrap"]
    live_ranks = [rank for rank, count in out_counts.items() if count]
    if not live_ranks:
        return []
    if len(live_ranks) == 1:
        return ["gutshot"]
    rank_sequence = [ACE, *range(min_rank, ACE + 1)]
    available_ranks = {*hole_ranks, *board_ranks, *out_counts}
    for start in range(len(rank_sequence) - 5):
        low_end, *inner_ranks, high_end = rank_sequence[start : start + 6]
        if {low_end, high_end} <= set(out_counts) and set(inner_ranks) <= available_ranks:
            return ["open-ended"]
    return ["open-ended", "double-gutshot"]


def list_flush_draws(hand, board, is_omaha):
    draws = []
    for suit in {card % 4 for card in hand}:
        hole_cards = [card for card in hand if card % 4 == suit]
        board_cards = [card for card in board if card % 4 == suit]
        if is_omaha and len(hole_cards) < 2:
            continue
        suited_count = len(board_cards) + (2 if is_omaha else len(hole_cards))
        if suited_count == 4:
            draws.append("flush-draw")
            nut_card = max(card for card in range(suit, 52, 4) if card not in board_cards)
            if nut_card in hole_cards:
                draws.append("nut-flush-draw")
        if suited_count == 3 and len(board) == 3:
            draws.append("backdoor-flush-draw")
    return draws


def list_classes(hand, board, is_omaha=False, min_rank=0):
    """Return the name of the made class, and the set of the names of the draws."""
    hole_ranks = get_ranks(hand)
    board_ranks = get_ranks(board)
    best_value = evaluate_best(list_playable_hands(hand, board, is_omaha), min_rank)
    made_class = best_value[-1]
    board_has_quads = 4 in Counter(board_ranks).values()
    plays_board = len(board) == 5 and evaluate_best([board], min_rank) >= best_value
    if not is_omaha and (board_has_quads or plays_board):
        made_class = "nothing"
    class_order = get_class_order(min_rank)
    better_classes = class_order[: class_order.index(made_class)]
    if made_class == "nothing":
        made_class = classify_below_straight(hole_ranks, board_ranks)

    draws = set()
    if len(board) < 5:
        if "flush" in better_classes:
            draws.update(list_flush_draws(hand, board, is_omaha))
        if "straight" in better_classes:
            draws.update(list_straight_draws(hole_ranks, board_ranks, is_omaha, min_rank))
        overcard_ranks = [rank for rank in hole_ranks if rank > max(board_ranks)]
        if made_class in ("ace-high", "nothing") and len(overcard_ranks) > 1:
            draws.add("overcards")
    return made_class, draws
