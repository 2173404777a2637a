"""Card abstraction: clusters every canonical hand and flop into buckets by equity histogram."""

import numpy as np

import pokereval as pe

BIN_COUNT = 10
BUCKET_COUNT = 8
indexer = pe.Indexer("flop")

# The L1 distance between cumulative histograms is the earth mover's distance.
cumulative = np.empty((len(indexer), BIN_COUNT), np.float32)
for board, histograms in zip(indexer.boards, pe.combo_histograms(indexer.boards, bins=BIN_COUNT)):
    is_live = ~np.isnan(histograms[:, 0])
    cumulative[indexer.index(pe.COMBOS[is_live], board)] = histograms[is_live].cumsum(axis=1)


def find_nearest_centroid(points, centroids):
    return np.argmin([abs(points - centroid).sum(axis=1) for centroid in centroids], axis=0)


# Run k-means on random deals, so that each canonical state is weighted by its probability.
hands, boards = pe.deal(opponents=1, n=20_000, seed=1)
sample = cumulative[indexer.index(hands[:, 0], boards[:, :3])]
weakest_first = sample[np.argsort(-sample.sum(axis=1))]
centroids = [group.mean(axis=0) for group in np.array_split(weakest_first, BUCKET_COUNT)]
for _ in range(20):
    labels = find_nearest_centroid(sample, centroids)
    centroids = [sample[labels == bucket].mean(axis=0) for bucket in range(BUCKET_COUNT)]

# This is the table that a bot would store.
buckets = find_nearest_centroid(cumulative, centroids).astype(np.uint8)

for hand in ("4c3d", "6h5h", "Qs9d", "9s9d"):
    print(f"{hand} on Kh9h2c is in bucket {buckets[indexer.index(hand, 'Kh9h2c')]}")
