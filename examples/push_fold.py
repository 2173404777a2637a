"""The heads-up equilibrium when the small blind may only push ten big blinds or fold."""

import numpy as np

import pokereval as pe

STACK = 10
ITERATION_COUNT = 300

equities = pe.matchups()
is_legal = ~np.isnan(equities)
showdown_chips = np.where(is_legal, STACK * (2 * equities - 1), 0)
# By a seat's combo and its opponent's, the chips that it gains over a fold, which loses its blind.
call_gains = (showdown_chips + 1.0 * is_legal).astype(np.float32)
# A push gains 1.5 if the big blind folds, and a call changes that by the showdown's chips less 1.
called_push_gains = (showdown_chips - 1.0 * is_legal).astype(np.float32)
uncalled_push_gains = 1.5 * is_legal.sum(axis=1)

# Fictitious play: each strategy is a weighted mean of its best responses to the other.
push = np.ones(len(pe.COMBOS), np.float32)
call = np.ones(len(pe.COMBOS), np.float32)
for iteration in range(ITERATION_COUNT):
    step = 2 / (iteration + 2)
    push += step * ((uncalled_push_gains + called_push_gains @ call > 0) - push)
    call += step * ((call_gains @ push > 0) - call)

print(f"push {push.mean():.0%}")
print(f"call {call.mean():.0%}")
