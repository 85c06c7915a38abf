"""Plays a merchant who starts from titles alone and does ten gap tasks a week, deciding by a set's labels.

.venv/bin/python -m scripts.benchmarks.loop DIR
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import random
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

from scripts.benchmarks import harness

WEEKS = 4
TASKS = 10
WORDINGS_SHOWN = 30  # As many as the page shows of one group.


def main(folder: Path) -> None:
    from analytics.review import fixes, gaps
    from knowledge.changes import approve
    from knowledge.models import Article
    from knowledge.tenants.actors import Actor
    from support.bot.messages import Message, receive
    from support.evaluation import answer_scores
    from support.evaluation.labelled import LabelledSet, read_set, scratch_shop
    from support.models import Turn

    labelled = read_set(folder)
    titles = [replace(row, fields=row.fields | {"synonyms": []}) for row in labelled.articles]
    queries = random.Random(1).sample(labelled.queries, len(labelled.queries))
    traffic = queries[::2]
    held_out = queries[1::2]
    labels = {query.text: next(iter(query.expect), None) for query in traffic}
    pure = 0
    grouped = 0
    with scratch_shop(LabelledSet(titles, [])) as (shop, questions):
        operator = Actor.operator(shop.merchant)
        for week in range(WEEKS + 1):
            if week:  # Week 0 measures the titles alone.
                for query in traffic[week - 1 :: WEEKS]:
                    receive(Message(query.text), by=operator)
            for group in list(islice(gaps.groups(shop, at_least=2), TASKS)):
                turns = [turn for wording in group.wordings[:WORDINGS_SHOWN] for turn in wording.turns]
                [(key, count)] = Counter(labels[turn.text] for turn in turns).most_common(1)
                pure += count
                grouped += len(turns)
                everything = Turn.objects.filter(pk__in=[turn.pk for turn in turns])
                if key is None:
                    fixes.ignore_gap(everything, by=operator)
                    continue
                ticked = everything.filter(pk__in=[turn.pk for turn in turns if labels[turn.text] == key])
                replay = fixes.fill_gap(ticked, everything, Article.objects.get(key=key), by=operator)
                for change in replay.outcome.waiting:
                    approve(change.change_set, by=operator)
            found = answer_scores.measures(answer_scores.run(held_out, shop, questions, lambda done: None))
            print(f"After week {week}: coverage {found['coverage']}, precision {found['precision']}")
    print(f"Purity of the groups worked on: {pure / grouped:.3f}")


if __name__ == "__main__":
    with harness.scratch_home():
        main(Path(sys.argv[1]))
