"""Seeds, and the independent random streams that derive from them."""

import os
from _blake2 import blake2b  # hashlib would load OpenSSL, which takes milliseconds.
from typing import Any

import numpy as np

from ..errors import validate_int
from .runner import MAX_SEED

type SeedLike = int | np.random.Generator | None
_RANDOM_SEED_BYTES = 6


def read_seed(seed: Any) -> int:
    """Return the validated `seed`, one drawn from it if it is a `Generator`, or a random one."""
    if seed is None:
        return int.from_bytes(os.urandom(_RANDOM_SEED_BYTES))
    if hasattr(seed, "bit_generator"):  # `isinstance` would import `numpy.random`, which is slow.
        return int(seed.integers(256**_RANDOM_SEED_BYTES))
    return validate_int(seed, "seed", 0, MAX_SEED)


def make_rng_state(seed: int, stream_index: int) -> np.uint64:
    """Return an initial state, which is a hash of `seed` and `stream_index`."""
    digest = blake2b(b"%d/%d" % (seed, stream_index), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest))
