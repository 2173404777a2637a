"""Package data that takes too long to compute on demand. `make data` writes it."""

import os
from functools import cache

import numpy as np

from .cards.combos import Array

DATA_DIRECTORY = os.path.join(os.path.dirname(__file__), "data")


def read_array(name: str) -> Array:
    """Return the array `name`. The files are uncompressed, since decompression is slow."""
    with open(os.path.join(DATA_DIRECTORY, f"{name}.npy"), "rb") as file:
        values: Array = np.lib.format.read_array(file)
    return values


load_array = cache(read_array)
"""`read_array`, with the result cached for the life of the process."""
