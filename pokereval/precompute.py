"""Writes the package data: python -m pokereval.precompute [NAME...]."""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from . import package_data
from .cards import DECK_SIZE, FULL_DECK
from .cards.combos import COMBO_COUNT, Array, list_all_hands, unpack_masks
from .cards.suits import list_canonical_masks
from .equities.equity import equity
from .equities.sampled.boards import sort_board_orbits
from .equities.sampled.ordinals import STORED_ORDINALS, compute_ordinals
from .equities.sampled.starting_hands import estimate_starting_equities
from .execution.runner import Runner
from .games import get_game
from .kernels.deal_spec import MAX_CLUSTER_SIZE
from .kernels.pair_tables import STORED_STRENGTHS, compute_indexes, compute_strengths
from .ranges.forms import MAX_DENSE_SIZE
from .ranges.percentiles import HEADS_UP_SUFFIX, ORDERED_GAMES


def list_starting_hands(game_name: str) -> Array:
    """Return the canonical hands of the game `game_name`, in the order of the stored data."""
    game = get_game(game_name)
    return unpack_masks(list_canonical_masks(game.hand, game.deck_mask & FULL_DECK)[0], game.hand)


def compute_matchup_row(hand: Array) -> Array:
    """Return the counts of the boards that `hand` wins, ties and plays against each combo."""
    counts = np.zeros((COMBO_COUNT, 3), np.int32)
    for combo, opponent in enumerate(list_all_hands(2)):
        if not set(hand) & set(opponent):
            result = equity([hand, opponent])
            probabilities = result.win[0], result.tie[0], 1
            counts[combo] = [round(probability * result.deals) for probability in probabilities]
    return counts


def compute_shuffle_keys() -> Array:
    """Return the sort keys of the sampler's deck permutations, which no NumPy release changes."""
    keys = np.random.RandomState(0).rand(MAX_CLUSTER_SIZE * DECK_SIZE)
    return keys.argsort().argsort().astype(np.uint16)


def estimate_ordering_equity(game_name: str, hand: Array, opponent_count: int = 3) -> float:
    """Return the equity of `hand` against random hands, which decides its percentile."""
    if opponent_count == 1 and len(hand) == 2:
        return equity([hand, "random"], game=game_name, method="exact").equity[0]
    return equity(
        [hand],
        game=game_name,
        opponents=opponent_count,
        method="monte-carlo",
        stderr={2: 1e-4, 4: 1e-3, 5: 2e-3}[len(hand)],
        seed=1,
        threads=1,
    ).equity[0]


def compute_ordering(game_name: str, opponent_count: int = 3) -> Array:
    """Return the mask, the orbit size and the equity of each canonical hand, the best first."""
    game = get_game(game_name)
    masks, multiplicities = list_canonical_masks(game.hand, game.deck_mask & FULL_DECK)
    if game_name == "omaha5":  # Sharing the deals is much faster, but scores only the high.
        equities = estimate_starting_equities(game, opponent_count, 2e-3, 1, Runner())[0][-1]
    else:
        equities = [
            estimate_ordering_equity(game_name, hand, opponent_count)
            for hand in unpack_masks(masks, game.hand)
        ]
    ordering = np.rec.fromarrays(
        [masks, multiplicities, equities],
        dtype=[("mask", "<i8"), ("count", "u1"), ("equity", "<f4")],
    )
    return ordering[np.argsort(-ordering["equity"], kind="stable")]


GENERATORS: dict[str, Callable[[], Array]] = {
    "boards": sort_board_orbits,
    "matchups": lambda: np.stack(
        [compute_matchup_row(hand) for hand in list_starting_hands("holdem")]
    ),
    "pair-indexes": compute_indexes,
    **{name: partial(compute_strengths, *key) for key, name in STORED_STRENGTHS.items()},
    **{name: partial(compute_ordinals, *key) for key, name in STORED_ORDINALS.items()},
    "shuffle-keys": compute_shuffle_keys,
    **{f"ordering-{name}": partial(compute_ordering, name) for name in ORDERED_GAMES},
    **{
        f"ordering-{name}{HEADS_UP_SUFFIX}": partial(compute_ordering, name, 1)
        for name in ORDERED_GAMES
        if get_game(name).hand <= MAX_DENSE_SIZE
    },
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=GENERATORS)
    for name in parser.parse_args().names or GENERATORS:
        temporary_path = Path(package_data.DATA_DIRECTORY, f"{name}.part.npy")
        np.save(temporary_path, np.asarray(GENERATORS[name](), order="C"))
        temporary_path.replace(temporary_path.with_name(f"{name}.npy"))
