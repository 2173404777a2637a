"""Mixed-radix enumeration of deals, as a Cartesian product of card masks.

Each dimension, which is a seat or the board cards to come, has a list of candidate masks. A flat
index is a mixed-radix number with one digit for each dimension, so any range of flat indices is a
chunk of work. A deal is legal if its masks are disjoint.
"""

from itertools import accumulate
from math import comb, prod
from typing import NamedTuple

import numpy as np

from ..cards import unpack_cards
from .native import find_lowest_bit
from .records import Array2D, Bytes, Floats, Ints, Record, declare_array
from .toolchain.decorators import helper, inlined, kernel, scratch_kernel

_MAX_DIMENSION_COUNT = 64


class Product(NamedTuple):
    masks: Ints
    """The candidates of all dimensions, concatenated."""
    starts: Ints
    """The index in `masks` at which each dimension starts, and then the length of `masks`."""
    strides: Ints
    """By dimension, the difference in flat index between consecutive candidates."""

    @property
    def size(self) -> int:
        """The number of flat indices, including those of illegal deals."""
        return int(self.starts[1] * self.strides[0])


class DigitScratch(Record):
    """The digits of the current flat index."""

    candidate_indices: Ints = declare_array("i8", _MAX_DIMENSION_COUNT)
    """By dimension, the index in `Product.masks` of the current candidate."""


def make_product(candidates: list[Ints]) -> Product:
    """Return the product that has one dimension for each array of masks in `candidates`."""
    sizes = list(map(len, candidates))
    starts = list(accumulate(sizes, initial=0))
    strides = [prod(sizes[dimension + 1 :]) for dimension in range(len(sizes))]
    return Product(np.concatenate(candidates), np.array(starts), np.array(strides))


@helper
def write_subsets(cards: Bytes, size: int, known_mask: int, out: Ints) -> None:
    """Fill `out` with the union of `known_mask` and each subset of `cards` with `size` cards."""
    selection = (1 << size) - 1
    for i in range(len(out)):
        subset = known_mask
        remaining = selection
        while remaining:
            subset |= 1 << cards[find_lowest_bit(remaining)]
            remaining &= remaining - 1
        out[i] = subset
        # Gosper's hack gives the next integer with as many bits set. Bit 62 keeps the shift
        # count below 64 if `size` is 0.
        carried = selection + (selection & -selection)
        selection = carried | (selection ^ carried) >> 2 >> find_lowest_bit(selection | 1 << 62)


@kernel
def _list_subsets(cards: Bytes, size: int, known_mask: int, out: Ints) -> None:
    write_subsets(cards, size, known_mask, out)


def list_completions(known_mask: int, card_count: int, unseen_mask: int) -> Ints:
    """Return each mask that adds `card_count` cards of `unseen_mask` to `known_mask`."""
    out = np.empty(comb(unseen_mask.bit_count(), card_count), np.int64)
    _list_subsets(np.array(list(unpack_cards(unseen_mask)), np.uint8), card_count, known_mask, out)
    return out


@helper
def find_next_legal_deal(
    product: Product, dimension_count: int, flat_index: int, stop: int, candidate_indices: Ints
) -> tuple[int, int]:
    """Advance `flat_index` until the first `dimension_count` dimensions have disjoint masks.

    Write their `candidate_indices`, and return the flat index and the union of their masks. The
    flat index is at least `stop` if no such deal remains.
    """
    used_mask = dimension = 0
    remainder = flat_index
    while dimension < dimension_count and flat_index < stop:
        digit = remainder // product.strides[dimension]
        remainder -= digit * product.strides[dimension]
        candidate = product.starts[dimension] + digit
        candidate_indices[dimension] = candidate
        if product.masks[candidate] & used_mask:
            # Skip every deal that has the same digits so far.
            flat_index += product.strides[dimension] - remainder
            used_mask = dimension = 0
            remainder = flat_index
        else:
            used_mask |= product.masks[candidate]
            dimension += 1
    return flat_index, used_mask


@helper
def unpack_mask(mask: int, cards: Bytes, start: int) -> int:
    """Write the cards of `mask` to `cards` from `start` on, and return the index after them."""
    while mask:
        cards[start] = find_lowest_bit(mask)
        mask &= mask - 1
        start += 1
    return start


@inlined
def unpack_candidates(
    product: Product, weights: Floats, candidate_indices: Ints, cards: Bytes
) -> float:
    """Write the cards of `candidate_indices` to `cards`. Return the product of their `weights`."""
    weight = 1.0
    card_count = 0
    for dimension in range(len(product.strides)):
        card_count = unpack_mask(product.masks[candidate_indices[dimension]], cards, card_count)
        weight *= weights[candidate_indices[dimension]]
    return weight


@scratch_kernel
def list_disjoint_tuples(
    scratch: DigitScratch,
    product: Product,
    weights: Floats,
    flat_index: int,
    stop: int,
    rows: Array2D[np.uint8],
    row_weights: Floats,
) -> int:
    """Write each legal deal from `flat_index` to `stop` at the start of a row. Return the count."""
    candidates = scratch.candidate_indices
    row_count = 0
    while True:
        flat_index, _ = find_next_legal_deal(
            product, len(product.strides), flat_index, stop, candidates
        )
        if flat_index >= stop:
            return row_count
        row_weights[row_count] = unpack_candidates(product, weights, candidates, rows[row_count])
        row_count += 1
        flat_index += 1
