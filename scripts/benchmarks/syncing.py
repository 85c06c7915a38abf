"""Measures how the time of a folder's sync grows with its notes, and what a sync with no change costs.

.venv/bin/python -m scripts.benchmarks.syncing
"""

import resource
from typing import NamedTuple

from scripts.benchmarks import harness


class SyncTimes(NamedTuple):
    first: float
    unchanged: float


def sync_times(notes: int) -> SyncTimes:
    harness.open_merchant(f"shop{notes}")
    with harness.vault(notes) as folder:
        first = harness.milliseconds(harness.ingest, folder, f"shop{notes}")
        unchanged = harness.milliseconds(harness.ingest, folder, f"shop{notes}")
    return SyncTimes(first, unchanged)


if __name__ == "__main__":
    with harness.scratch_home():
        sync_times(10)  # To warm up.
        small = sync_times(1000)
        large = sync_times(10_000)
    harness.report("10,000 notes / 1,000", [large.first], [small.first], 12)
    harness.report("10,000 unchanged notes / their first sync", [large.unchanged], [large.first], 0.1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"Peak memory: {peak} MB (target: under 1,000)")
