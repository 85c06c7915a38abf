"""Weighted reciprocal rank fusion. With equal weights and k=60, weak channels outvote the strong one."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

K = 2
WEIGHTS = {"ranker": 1.0, "keyword": 0.5, "ilike": 0.3, "trigram": 0.15, "vector": 0.3, "topic": 0.7}
# A short synonym inside a long question says little, and so does an unlikely topic.
FLOORS = {"ilike": 0.5, "topic": 0.25}


def channel_ranks(scores: Iterable[float], floor: float = 0) -> list[int | None]:
    """Return each score's rank, counted from 1.

    Equal scores share a rank. A score at or below `floor` has none: the channel did not find that candidate.
    """
    values = list(scores)
    ascending = sorted(values)
    return [1 + len(values) - bisect_right(ascending, value) if value > floor else None for value in values]


def fuse(by_channel: Mapping[str, int | None], weights: Mapping[str, float] = WEIGHTS) -> float:
    """Return one candidate's fused score, given its rank in each channel."""
    return sum(weights[channel] / (K + rank) for channel, rank in by_channel.items() if rank)
