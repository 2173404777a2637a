"""The kernels that compute exact results, by enumerating or counting deals.

The *hero* is the seat whose outcomes are counted, and a *combo* is two specific hole cards. A hand
*blocks* each hand or board with which it shares a card. A *runout* is the board cards still to
come. A board's *multiplicity* is the number of boards that it represents by suit symmetry.

Indices are cast to `np.uint64` in hot loops, because numba tests a signed index for being negative.
"""
