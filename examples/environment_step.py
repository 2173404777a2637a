"""One step of a vectorised environment, in which every seat goes all in or folds."""

import numpy as np

import pokereval as pe

TABLE_COUNT = 4096
BLINDS = np.array([1, 2, 0, 0, 0, 0])
BIG_BLIND_SEAT = 1

generator = np.random.default_rng(1)
hands, boards = pe.deal(opponents=len(BLINDS), n=TABLE_COUNT, seed=generator)
stacks = generator.integers(10, 40, (TABLE_COUNT, len(BLINDS)))

# The policy stands in for an agent. The big blind never folds, so every table has a live seat.
observations = pe.equity_batch(hands.reshape(-1, 2), opponents=1)[:, 0].reshape(stacks.shape)
is_all_in = observations > generator.uniform(0.5, 0.7, stacks.shape)
is_all_in[:, BIG_BLIND_SEAT] = True

live_hands = np.where(is_all_in[..., None], hands.astype(np.int8), -1)
stakes = np.where(is_all_in, stacks, BLINDS)
rewards = pe.settle_showdowns(live_hands, boards, stakes=stakes) - stakes

# The expectation over all boards is a reward with the same mean and less variance.
expected_rewards = pe.equity_batch(live_hands, stakes=stakes) - stakes

print(f"the rewards of {TABLE_COUNT:,} tables add up to {rewards.sum()}")
print("mean reward by seat:    ", rewards.mean(axis=0).round(2))
print("mean expected reward:   ", expected_rewards.mean(axis=0).round(2))
