"""The compiled loops. They do not validate their arguments, which their callers must do.

They are numba source, which `toolchain` compiles when the package is built. Python calls a
*kernel*, and kernels call *helpers*. Most kernels generate deals, score them, and pass the scores
to a sink (`sinks`), which adds them to an accumulator (`accumulator`). The kernels in `exact`
enumerate deals, those in `sampled` draw them at random, and `general_game` does both for any game.

These terms are used throughout:

- A *mask* is a bitmask of cards, unless its name says that it is of ranks, players or lanes.
- The evaluator looks up a hand by its *key* and its *suit mask*, which are sums over its cards.
- A *strength* is the result of that lookup. A *score* is a player's result in one *part* of the
  pot, such as the high or the low. For both, the greater value wins, and 0 does not qualify.
- A *seat* is a position at the table, and a *player* is one hand in play. Few games give a seat
  more than one player.
- The *unseen* cards are those that can still be dealt, and *pending* board cards are yet to come.
- A *combo* is one specific set of hole cards. The *hero* is the hand whose result is computed.
- A hand or a board *blocks* another if they share a card.
- The *multiplicity* of a board is the number of boards that it represents by suit symmetry.

Two idioms are for numba. An index is cast to `np.uint64` to omit the check for a negative index.
`int(np.int64(value))` widens a narrow or unsigned integer: the inner cast is for numba, and the
outer one is for mypy.
"""
