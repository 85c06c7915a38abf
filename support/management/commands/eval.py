from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from knowledge.tenants import commands
from support.evaluation import drafting, scoring
from support.evaluation.labelled import read_set, scratch_shop


class Command(commands.Command):
    help = "Score a labelled set (articles.jsonl and queries.jsonl) through the real answer path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--misses", action="store_true", help="also list the queries that went wrong")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, folder: Path, misses: bool, **options: Any) -> None:
        labelled = read_set(folder)

        def progress(done: int) -> None:
            if done % 500 == 0:
                self.stderr.write(f"{done} of {len(labelled.queries)} queries")

        with scratch_shop(labelled) as (shop, questions):
            trials = scoring.run(labelled.queries, shop, questions, progress)
            advice = drafting.measures(labelled.drafts, shop, questions) if labelled.drafts else {}
        measures = scoring.measures(trials) | advice
        wrong = [self.describe(trial) for trial in trials if misses and self.is_miss(trial)]
        if options["json"]:
            return self.print_json(measures | ({"misses": wrong} if misses else {}))
        for miss in wrong:
            self.print_json(miss)
        for name, value in measures.items():
            self.stdout.write(f"{name:18} {'-' if value is None else value}")

    @staticmethod
    def is_miss(trial: scoring.Trial) -> bool:
        if trial.query.handoff or trial.handed_off:
            return bool(trial.query.handoff) != trial.handed_off
        return not trial.sent_right and bool(trial.query.expect or trial.reply.cited)

    @staticmethod
    def describe(trial: scoring.Trial) -> dict[str, Any]:
        return {
            "query": trial.query.text,
            "expect": "handoff" if trial.query.handoff else trial.query.expect,
            "action": trial.reply.action,
            "sent": [article.key for article in trial.reply.cited],
            "ranked": trial.ranked,
            "confidence": trial.confidence,
            "trigger": trial.reply.trigger,
        }
