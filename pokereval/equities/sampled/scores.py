"""Samples the players' scores deal by deal, for statistics that no sink computes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...cards.combos import Array
from ...deals.range_sampler import HandSource
from ...deals.request import Request
from ...execution.seeds import make_rng_state
from ...kernels.rules import build_rules
from ...kernels.sampled.choices import NO_POLICY, PolicyRules, sample_scores
from ...kernels.sinks import build_equity_sink
from ...pickling import reduce_dataclass
from .sampler import Sampler, SamplerConfig
from .smc import SmcSampler


class ScoreSample(NamedTuple):
    scores: Array
    """By deal, part and player. The greatest score wins, and 0 does not qualify."""
    weights: Array
    """By deal. They are 1 unless a rule or a known choice makes some deals more likely."""
    drawn_masks: Array = np.zeros((0, 0), np.int64)
    """By deal and by the number of draws to come less 1, the cards that a policy drew."""


@dataclass(eq=False)
class ScoreSampler:
    """Samples `request` with the general scorer. If it has choices, it must have their policy."""

    request: Request
    seed: int

    __reduce__ = reduce_dataclass

    @cached_property
    def sampler(self) -> Sampler:
        """The basic sampler of the same deals, which has the estimate `seconds_per_deal`."""
        config = SamplerConfig(self.seed, shares_hands=False, is_binomial=True)
        return Sampler(self.request, build_equity_sink(self.request.game), config)

    def sample_deals(self, stream_index: int, deal_count: int) -> ScoreSample:
        """Return `deal_count` deals from the random stream `stream_index`.

        They are independent, unless ranges overlap so much that they share one run of SMC.
        """
        request = self.request
        range_sampler = self.sampler.range_sampler
        tables = range_sampler.tables
        if range_sampler.source is HandSource.SMC:
            tables = SmcSampler(self.sampler).sample_tables(deal_count, stream_index)[0]
        shape = deal_count, len(request.game.parts), len(request.hands)
        game = PolicyRules(build_rules(request.game), request.policy or NO_POLICY)
        drawn_masks = np.empty((deal_count, game.policy.draw_count), np.int64)
        sample = ScoreSample(np.empty(shape, np.uint16), np.empty(deal_count), drawn_masks)
        rng_state = make_rng_state(self.seed, stream_index)
        sample_scores(game, range_sampler.deal_spec, tables, rng_state, *sample)
        return sample
