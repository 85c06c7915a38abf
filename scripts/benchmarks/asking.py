"""Times POST /api/v1/ask over 1,000 passages and over 100,000.

.venv/bin/python -m scripts.benchmarks.asking
"""

import random
from collections import defaultdict

from scripts.benchmarks import harness

QUESTIONS = 200
# A note has ten passages.
FEW_NOTES = 100
MANY_NOTES = 10_000
MODES = ("indexed", "agentic")


def main() -> None:
    headers = {}
    for notes in (FEW_NOTES, MANY_NOTES):
        headers[notes] = harness.open_merchant(f"shop{notes}")
        with harness.vault(notes) as folder:
            harness.ingest(folder, f"shop{notes}")
    questions = [line["query"] for line in random.Random(1).sample(harness.labelled("queries"), QUESTIONS)]
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with harness.web_server() as (client, pid):

        def ask(notes: int, query: str, mode: str) -> None:
            client.post(
                "/api/v1/ask", json={"query": query, "mode": mode}, headers=headers[notes]
            ).raise_for_status()

        ask(FEW_NOTES, "几点关门", "auto")  # Warms the process.
        first = harness.milliseconds(ask, MANY_NOTES, "几点关门", "auto")
        for query in questions:
            for mode in MODES:
                for notes in headers:
                    times[mode, notes].append(harness.milliseconds(ask, notes, query, mode))
        peak = harness.peak_megabytes(pid)
    for mode in MODES:
        harness.report(
            f"{mode}, 100,000 passages / 1,000", times[mode, MANY_NOTES], times[mode, FEW_NOTES], 5
        )
    print(f"The first question over 100,000, which loads them: {first:.0f} ms. Peak memory: {peak} MB")


if __name__ == "__main__":
    with harness.scratch_home():
        main()
