"""Scores `ask` on documents.jsonl, queries.jsonl and any articles.jsonl, in both modes."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string
from rest_framework import serializers

from knowledge.ask import MODES, Answer, Asked, ask
from knowledge.ask.evidence import Evidence
from knowledge.catalog import get_catalog
from knowledge.documents.collection_sync import sync
from knowledge.files import sources
from knowledge.models import Collection, Passage
from knowledge.search import Questions
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.web.fields import TextField
from support.evaluation.answer_scores import share
from support.evaluation.labelled import LabelledSet, never_committed, read_articles, read_lines

LONGEST_ANSWER = 300
SOURCES_IN_A_MISS = 3


class DocumentLineSerializer(serializers.Serializer):
    path = TextField()
    text = TextField()


class QuestionLineSerializer(serializers.Serializer):
    query = TextField()
    expect = serializers.ListField(child=TextField())
    answers = serializers.ListField(child=TextField(), default=list)


@dataclass(frozen=True)
class AskTrial:
    line: dict[str, Any]
    answer: Answer
    seconds: float

    @property
    def is_first(self) -> bool:
        """Whether the nearest passage is in an expected document."""
        return any(map(self.is_expected, self.answer.nearest[:1]))

    def is_expected(self, evidence: Evidence) -> bool:
        return (evidence.article.key if evidence.article else evidence.file_path) in self.line["expect"]

    def holds_answer(self, evidence: Evidence) -> bool:
        return self.is_expected(evidence) and any(
            gold in evidence.text for gold in self.line["answers"] or [""]
        )

    @property
    def is_right(self) -> bool:
        """Whether it quotes a labelled answer, and cites where that stands."""
        is_quoted = any(gold in self.answer.answer for gold in self.line["answers"])
        return is_quoted and any(map(self.is_expected, self.answer.sources))

    @property
    def holds_gold(self) -> bool:
        """Whether the answer is short enough and contains one of the labelled answers."""
        text = "" if self.answer.abstained else self.answer.answer
        return len(text) <= LONGEST_ANSWER and any(gold in text for gold in self.line["answers"])


def trials(
    folder: Path, progress: Callable[[int, int], None], modes: Sequence[str] = tuple(MODES)
) -> Iterator[tuple[str, list[AskTrial]]]:
    """Load the documents into a scratch shop, and yield each mode with its trial of every query."""
    lines: list[dict[str, Any]] = read_lines(folder / "queries.jsonl", QuestionLineSerializer, dict)
    path = folder / "documents.jsonl"
    documents: list[dict[str, str]] = read_lines(path, DocumentLineSerializer, dict) if path.exists() else []
    files = [sources.held(document["path"], document["text"].encode()) for document in documents]
    labelled = LabelledSet(read_articles(folder), [])

    def load(operator: Actor) -> None:
        report = sync(Collection.objects.create(name="set"), files, by=operator, mirror=True)
        if report.added < len(files):
            raise UserError("Each path in documents.jsonl must be its own, and end in .md, .txt or .html.")

    install = None
    if settings.EMBEDDING_MODEL:
        # A first pass learns the passages, so that no model is called in a transaction.
        with never_committed(labelled) as shop:
            load(Actor.operator(shop.merchant))
            passages = list(Passage.objects.all())
            index = get_catalog(shop.merchant).index
        prepare = import_string("knowledge.vectors.offline.prepare")
        queries = [line["query"] for line in lines]
        install = prepare(
            index.texts, queries, passages, with_topics=bool(index.entries) and index.is_takeaway
        )
    with never_committed(labelled) as shop:
        operator = Actor.operator(shop.merchant)
        load(operator)
        questions = install(shop.merchant) if install else Questions()
        for modes_done, mode in enumerate(modes, start=1):
            found = []
            for line in lines:
                started = time.perf_counter()
                answer = ask(Asked(line["query"], mode), by=operator, questions=questions)
                found.append(AskTrial(line, answer, time.perf_counter() - started))
            progress(len(found) * modes_done, len(lines) * len(modes))
            yield mode, found


def measures(found: list[AskTrial]) -> dict[str, Any]:
    answerable = [trial for trial in found if trial.line["expect"]]
    return {
        "queries": len(found),
        "answerable": len(answerable),
        "top1": share(trial.is_first for trial in answerable),
        "right": share(trial.is_right for trial in answerable),
        "cited_but_wrong": share(not (trial.answer.abstained or trial.is_right) for trial in found),
        "among_three_nearest": share(
            any(map(trial.holds_answer, trial.answer.nearest[:3])) for trial in answerable
        ),
        "answer_within_300": share(trial.holds_gold for trial in answerable),
        "declined_unanswerable": share(trial.answer.abstained for trial in found if not trial.line["expect"]),
        "declined_answerable": share(trial.answer.abstained for trial in answerable),
        "latency_median_ms": round(1000 * statistics.median(trial.seconds for trial in found), 1),
    }


def misses(found: list[AskTrial]) -> list[dict[str, Any]]:
    """Describe each trial that lacks its labelled answer, or that answered what it should have declined."""
    return [_describe(trial) for trial in found if not _is_correct(trial)]


def _is_correct(trial: AskTrial) -> bool:
    return trial.is_right if trial.line["expect"] else trial.answer.abstained


def _describe(trial: AskTrial) -> dict[str, Any]:
    nearest = [str(evidence) for evidence in trial.answer.nearest[:SOURCES_IN_A_MISS]]
    return trial.line | {"answer": trial.answer.answer, "found": nearest}
