"""A feedback controller for the size of a batch, such as a GPU launch."""

from collections.abc import Iterator
from time import perf_counter


class AdaptiveBatchSizer:
    """Sizes batches to last `target_seconds`. The size starts at its minimum, `min_size`."""

    def __init__(self, target_seconds: float, min_size: int) -> None:
        self._target_seconds = target_seconds
        self._min_size = min_size
        self._size = min_size

    def generate_batches(self, item_count: int) -> Iterator[range]:
        """Partition `range(item_count)`. Each batch is timed until the next one is requested."""
        remaining = range(item_count)
        while batch := remaining[: self._size]:
            remaining = remaining[self._size :]
            start_time = perf_counter()
            yield batch
            seconds = perf_counter() - start_time
            # A short last batch is mostly overhead, so it counts only if it exceeded the target.
            if seconds > self._target_seconds or (len(batch) == self._size and seconds > 0):
                self._size = max(int(len(batch) * self._target_seconds / seconds), self._min_size)
