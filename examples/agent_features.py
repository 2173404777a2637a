"""A small agent's features, for a batch of states on any street."""

import numpy as np

import pokereval as pe

STATE_COUNT = 10_000
MAX_STRENGTH = 7462

generator = np.random.default_rng(1)
deals = pe.deal(opponents=1, n=STATE_COUNT, seed=1)
hands = deals.hands[:, 0]
board_counts = generator.choice([0, 3, 4, 5], STATE_COUNT)
boards = np.where(np.arange(5) < board_counts[:, None], deals.boards.astype(np.int8), -1)
opponent_counts = generator.integers(1, 6, STATE_COUNT)

has_board = board_counts > 0
made_strengths = np.zeros(STATE_COUNT)
made_strengths[has_board] = pe.evaluate_batch(hands[has_board], boards[has_board]) / MAX_STRENGTH

multiway_equities = pe.equity_batch(hands, boards, opponents=opponent_counts, trials=500, seed=1)
features = {
    "made hand": made_strengths,
    "against one": pe.equity_batch(hands, boards, opponents=1)[:, 0],
    "against a raiser": pe.equity_batch(hands, boards, against="15%")[:, 0],
    "against all": multiway_equities[:, 0],
}

print(f"{len(features)} features of {STATE_COUNT:,} states, such as:")
for row in range(4):
    values = ", ".join(f"{name} {column[row]:.2f}" for name, column in features.items())
    print(f"{pe.card_text(hands[row])} on [{pe.card_text(boards[row])}]: {values}")
