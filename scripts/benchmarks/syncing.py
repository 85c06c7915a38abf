"""How the time of a folder's sync grows with its notes, and what a sync with no change costs.

.venv/bin/python -m scripts.benchmarks.syncing
"""

import resource

from scripts.benchmarks import harness


def sync_times(notes: int) -> list[float]:
    harness.open_merchant(f"shop{notes}")
    with harness.vault(notes) as folder:
        return [harness.milliseconds(harness.ingest, folder, f"shop{notes}") for _ in range(2)]


if __name__ == "__main__":
    with harness.scratch_home():
        _warm_up, small, large = (sync_times(notes) for notes in (10, 1000, 10_000))
    harness.report("10,000 notes / 1,000", large[:1], small[:1], 12)
    harness.report("10,000 unchanged notes / their first sync", large[1:], large[:1], 0.1)
    print(
        f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB (target: under 1,000)"
    )
