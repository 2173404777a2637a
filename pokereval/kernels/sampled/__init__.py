"""The Monte Carlo kernels. `sampler` has the dealing that they share, so read that file first.

A *fraction* is a number from 0 to 1 in fixed point, with `FRACTION_BITS` bits. A *packed hand* is a
64-bit integer with one byte for each card. Indices are cast to `np.uint64` in hot loops, because
numba tests a signed index for being negative.
"""
