"""Trains the message model on more and more of its lines, and scores it each time.

.venv/bin/python -m scripts.benchmarks.learning_curve DIR...

Topics are scored on a tenth of the lines, which is kept out. Acts are scored on each labelled set that is named.
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import random
import sys
from pathlib import Path
from statistics import mean

from config.cli import started

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)


def main(folders: list[Path]) -> None:
    from knowledge.presets.message_examples import read_examples
    from knowledge.presets.topic_bank import topics
    from knowledge.search import Prediction, Question, training_examples
    from knowledge.search.predictions import ACTS, TOPIC_LABELS, fit
    from support.evaluation.labelled import read_set

    messages = read_examples()
    bank = training_examples()[len(messages) :]
    random.Random(1).shuffle(messages)
    kept_out = messages[: len(messages) // 10]
    pool = messages[len(kept_out) :]
    sets = {folder.name: read_set(folder).queries for folder in folders}
    for share in SHARES:
        lines = pool[: round(share * len(pool))]
        model = fit(lines + bank)
        on_topics = mean(
            Prediction(model.margins(Question(line.text).grams)).likeliest(TOPIC_LABELS)
            in (line.tags & topics().keys() or {"none"})
            for line in kept_out
        )
        figures = [f"{len(lines)} lines", f"topic {on_topics:.3f}"]
        for name, queries in sets.items():
            on_acts = mean(
                Prediction(model.margins(Question(query.text).grams)).likeliest(ACTS) == query.act
                for query in queries
            )
            figures.append(f"act on {name} {on_acts:.3f}")
        print(", ".join(figures), flush=True)


if __name__ == "__main__":
    with started("check"):
        main(list(map(Path, sys.argv[1:])))
