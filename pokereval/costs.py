"""The cost model: estimated running times on one core.

A method and its chunk boundaries are selected from these constants and never from a clock, so that
results are reproducible. Changing one can therefore change a seeded result, or whether a result is
exact. `python -m benchmarks.cost_model` prints the estimates beside measured times.

A name that ends in `_NS` is in nanoseconds. `X_PER_Y` is the number of X that take as long as a Y.
"""

NANOSECOND = 1e-9

# Below this estimate, a search for a faster method would cost more than it could save.
METHOD_SEARCH_SECONDS = 1e-4

# The general scorer (`kernels.general_game`), for one deal. A use is one of `Game.uses`.
DEAL_NS = 30
PLAYER_NS = 10
LOOKUP_NS = 2.5
LOOKUPS_PER_USE_OVERHEAD = 5

# Listing the candidates of a Cartesian product.
PRODUCT_SETUP_SECONDS = 5e-5

# KnownHands and HandProduct. The tuple is indexed by the number of board cards to come.
BOARD_CLASS_COUNTS = (40, 50, 150, 1000, 4000, 16000)
BOARD_CLASS_NS = 2
BOARD_CLASS_PAIR_NS = 0.5
GENERAL_POT_SEAT_NS = 40

# SingleLookupCount. A run is one pass over the candidates of the seat that has the most.
SINGLE_LOOKUP_DEAL_NS = 0.2
SINGLE_LOOKUP_RUN_NS = 40
SINGLE_LOOKUP_PAYOUT_SEAT_NS = 4
DISTINCT_SCORE_EXPONENT = 0.63  # A seat with n candidates has about n ** 0.63 distinct scores.
SINGLE_LOOKUP_CANDIDATE_NS = 60

# RunEnumeration. An award is one player's part in one pot of one run, for one class of runouts.
RUNOUT_COUNT_NS = 1
RUN_AWARD_NS = 10

# BoardClassEnumeration: listing the classes for one number of wild cards, and each class.
CLASS_LIST_SETUP_SECONDS = 1e-4
LISTED_CLASS_NS = 60

# DiscardJob: the cost of one profile on one board for each seat, apart from solving it.
DISCARD_SEAT_SECONDS = 5e-7

# HandVsRange. The tuple is indexed by the number of board cards to come.
HAND_VS_RANGE_SECONDS = 2e-5
HAND_VS_RANGE_ROW_SECONDS = (4e-7, 3e-6, 4e-5)
RANGE_TOTALS_ROW_SECONDS = 1.5e-6
TRIALS_PER_EXACT_FLOP_ROW = 2000

# RangeSweep.
RANGE_SWEEP_BOARD_NS = 1000
RANGE_SWEEP_COMBO_NS = 2

# Breakdowns by board: one cell's job apart from its kernel, and indexing one of its runouts.
CELL_SETUP_SECONDS = 2e-4
CELL_RUNOUT_SECONDS = 1.5e-7
TWO_RANGES_COMBO_NS = 5

# MatchupLookup, and the matchup table.
MATCHUP_SETUP_NS = 2000
MATCHUP_PAIR_NS = 1
MATCHUP_ROW_SECONDS = 3e-8
MATCHUP_PAIR_BOARD_SECONDS = 3e-11
MATCHUP_WEIGHTING_SECONDS = 2e-4
SWEEPS_PER_FLOP_MATCHUP_TABLE = 20

# ThreeRanges and OmahaRanges. A hand's cost is for each board, except in the setup.
SWEEP_SETUP_SECONDS = 1.5e-4
SWEEP_SETUP_HAND_SECONDS = 1e-8
KNOWN_HERO_BOARD_NS = 2000
KNOWN_HERO_OPPONENT_NS = 6
THREE_RANGES_BOARD_NS = 4000
THREE_RANGES_HERO_NS = 30
THREE_RANGES_NARROW_OPPONENT_NS = 36
THREE_RANGES_WIDE_OPPONENT_NS = 18
OMAHA_BOARD_NS = 10_000
OMAHA_HERO_NS = 18
OMAHA_OPPONENT_NS = 10

# OmahaVsRandom. The tuple has the classes of boards, by the number of board cards to come. The
# factors are for each hole card beyond four, and for a hi-lo game.
CLIQUE_SETUP_SECONDS = 3e-5
CLIQUE_BOARD_COUNTS = (1, 25, 280, 2500, 17_000, 100_000)
CLIQUE_BOARD_NS = 5000
CLIQUE_HOLE_CARD_FACTOR = 1.25
CLIQUE_LOW_FACTOR = 2.5
TRIALS_PER_CLIQUE_BOARD = 250

# `combo_equity`, and TwoRandomOpponents.
COMBO_SWEEP_BOARD_SECONDS = 5e-6
AGAINST_TWO_SECONDS = 0.7

# Sampling, and the rows of a batch.
SAMPLER_SETUP_SECONDS = 1e-4
SAMPLED_ROW_SETUP_SECONDS = 2e-7
SEPARATE_ROW_SETUP_SECONDS = 1e-4

# Counting the strengths that one hand can reach.
LAYOUT_DEAL_NS = 40
SUIT_CLASS_CARD_SECONDS = 1e-7
POOL_SETUP_SECONDS = 0.02
POOL_LOOKUP_SECONDS = 3e-9
HOLE_CLASS_SECONDS = 3e-4
HOLE_CLASS_MULTISET_SECONDS = 5e-7
HOLE_CLASS_WILD_CARD_FACTOR = 0.5
HOLE_CLASS_BASELINE_SUBSETS = 3

# Sampler, the basic sampler. Its two specialized kernels share a fixed cost for each deal.
SAMPLED_DEAL_NS = 10
SAMPLED_PAIR_LOOKUP_NS = 1
SAMPLED_SINGLE_LOOKUP_NS = 4
SAMPLED_GENERAL_CARD_NS = 3
SAMPLED_SHARED_CARD_NS = 2

# A policy: one seat's draw by a table.
TABLE_DRAW_SECONDS = 6e-8
# A seat with a known keep holds good cards, so the next one takes this many times the attempts.
KNOWN_KEEP_DEPLETION = 1.6

# Ranges in a sampler. A draw costs this for each range and each doubling of its size. A particle
# step extends one particle by one range, excluding its proposals.
RANGE_SETUP_SECONDS = 1.5e-4
LISTED_HAND_SECONDS = 1e-7
RANGE_DRAW_SECONDS = 1.5e-9
HAND_PROPOSAL_SECONDS = 4e-9
PARTICLE_STEP_SECONDS = 3e-8

# ShowdownSampler: paying and summing one player's score in one part.
SHOWDOWN_SCORE_SECONDS = 1e-7

# CartesianSampler. The speedup is over the basic sampler, and the slowdown is that of ComboSampler.
CARTESIAN_SPEEDUP = 4
BOARD_BLOCK_SECONDS = 2.2e-6
TUPLE_PROPOSAL_SECONDS = 2e-9
TUPLE_NS = 10
VECTOR_LOOKUP_NS = 1.5
COMBO_SAMPLER_SLOWDOWN = 3

BOARD_SET_TRIAL_SECONDS = 1e-7
"""One trial of a sample that is stratified by flop."""

# These only set the size of a chunk, or the limit on a job.
GPU_SPEEDUP = 300
STARTING_HANDS_CHUNK_SECONDS = 0.02
DEALT_CARD_SECONDS = 3e-9
SETTLED_TABLE_SECONDS = 4e-7
SHOWDOWN_SECONDS = 1e-4
CLASSIFY_ROW_SECONDS = 1e-7
CLASSIFY_NUT_ROW_SECONDS = 3e-6
INDEX_ROW_SECONDS = 1.5e-8
HITS_HAND_SECONDS = 2e-8
