"""The `eval` command, which scores a labelled set and prints its measures."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from knowledge.management import base
from support.evaluation import answer_scores, ask_scores, draft_scores, menu_scores
from support.evaluation.labelled import never_committed, read_set, scratch_shop

PROGRESS_EVERY = 500
LABEL_WIDTH = 30


class Command(base.Command):
    help = "Score a labelled set (queries.jsonl, with articles.jsonl or documents.jsonl) through the real answer path."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--misses", action="store_true", help="also list the queries that went wrong")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, folder: Path, misses: bool, **options: Any) -> None:
        if (folder / "documents.jsonl").exists():
            return self.score_documents(folder, misses, options["json"])
        labelled = read_set(folder)
        if (conversations := folder / "conversations.jsonl").exists():
            with never_committed(labelled) as shop:
                talks = menu_scores.run(conversations, shop)
            return self.show(
                menu_scores.measures(talks),
                menu_scores.misses(talks) if misses else [],
                misses,
                options["json"],
            )

        def progress(done: int) -> None:
            if done % PROGRESS_EVERY == 0:
                self.stderr.write(f"{done} of {len(labelled.queries)} queries")

        with scratch_shop(labelled) as (shop, questions):
            trials = answer_scores.run(labelled.queries, shop, questions, progress)
            advice = draft_scores.measures(labelled.drafts, shop, questions) if labelled.drafts else {}
        measures = answer_scores.measures(trials) | advice
        wrong = [self.describe(trial) for trial in trials if misses and self.is_miss(trial)]
        self.show(measures, wrong, misses, options["json"])

    def score_documents(self, folder: Path, misses: bool, as_json: bool) -> None:
        by_mode = dict(ask_scores.trials(folder, self.progress))
        wrong: list[dict[str, Any]] = []
        if misses:
            for mode, trials in by_mode.items():
                wrong += [miss | {"mode": mode} for miss in ask_scores.misses(trials)]
        measures = {mode: ask_scores.measures(trials) for mode, trials in by_mode.items()}
        self.show(measures, wrong, misses, as_json)

    def show(
        self, measures: dict[str, Any], wrong: list[dict[str, Any]], misses: bool, as_json: bool
    ) -> None:
        if as_json:
            return self.print_json(measures | ({"misses": wrong} if misses else {}))
        for miss in wrong:
            self.print_json(miss)
        for name, value in measures.items():
            figures = value if isinstance(value, dict) else {"": value}
            for label, figure in figures.items():
                heading = f"{name} {label}".ljust(LABEL_WIDTH)
                self.stdout.write(f"{heading} {'-' if figure is None else figure}")

    @staticmethod
    def is_miss(trial: answer_scores.Trial) -> bool:
        if trial.query.handoff or trial.handed_off:
            return bool(trial.query.handoff) != trial.handed_off
        return not trial.sent_right and bool(trial.query.expect or trial.reply.cited)

    @staticmethod
    def describe(trial: answer_scores.Trial) -> dict[str, Any]:
        return {
            "query": trial.query.text,
            "expect": "handoff" if trial.query.handoff else trial.query.expect,
            "action": trial.reply.action,
            "act": trial.reply.act,
            "sent": [article.key for article in trial.reply.cited],
            "ranked": trial.ranked,
            "confidence": trial.confidence,
            "trigger": trial.reply.trigger,
        }
