"""Runs the queries and works out the measures that docs/benchmarks.md defines."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from knowledge.catalog import get_catalog, search
from knowledge.search import Questions
from knowledge.tenants.models import Shop
from support.bot.acts import KIND_WORDS
from support.bot.dialogue import decide
from support.bot.replies import Reply
from support.bot.situation import Situation
from support.bot.utterance import Utterance
from support.evaluation.baselines import Baselines
from support.evaluation.labelled import Query
from support.models import Act, Action, Reason

THRESHOLDS = [step / 10 for step in range(1, 10)]


@dataclass(frozen=True)
class Trial:
    query: Query
    ranked: list[str]
    confidence: float
    reply: Reply
    baselines: dict[str, str]
    seconds: float

    def hit_within(self, depth: int) -> bool:
        return any(key in self.query.expect for key in self.ranked[:depth])

    @property
    def sent_right(self) -> bool:
        return bool(self.reply.cited) and all(
            article.key in self.query.expect for article in self.reply.cited
        )

    @property
    def sent_or_offered(self) -> bool:
        return any(article.key in self.query.expect for article in self.reply.cited + self.reply.options)

    @property
    def handed_off(self) -> bool:
        """It went to a person as a risk, and not as an order's trouble."""
        return self.reply.action == Action.HANDOFF and self.reply.reason not in (
            Reason.ORDER,
            Reason.UNANSWERED,
        )

    @property
    def has_useless_options(self) -> bool:
        return self.reply.action == Action.CLARIFY and not self.sent_or_offered

    @property
    def is_heard(self) -> bool:
        return self.reply.action == Action.HANDOFF or self.sent_right or self.reply.act == Act.COMPLAINT


def run(
    queries: Sequence[Query], shop: Shop, questions: Questions, progress: Callable[[int], None]
) -> list[Trial]:
    catalog = get_catalog(shop.merchant)
    baselines = Baselines(catalog.index) if catalog.index.entries else None
    trials = []
    for number, query in enumerate(queries, 1):
        started = time.perf_counter()
        utterance = Utterance(query.text, questions)
        reply = decide(Situation(utterance, shop, catalog))
        seconds = time.perf_counter() - started
        results = reply.found.results or search(utterance.question, shop, catalog).results
        first = baselines.first_keys(utterance.question) if baselines and query.expect else {}
        keys = [result.article.key for result in results]
        trials.append(Trial(query, keys, results[0].confidence if results else 0, reply, first, seconds))
        progress(number)
    return trials


def share(outcomes: Iterable[bool]) -> float | None:
    values = list(outcomes)
    return round(sum(values) / len(values), 3) if values else None


def measures(trials: list[Trial]) -> dict[str, Any]:
    has_acts = any(trial.query.act for trial in trials)
    # In a set of real messages, those that need a person are judged by the hand-off alone.
    judged = [trial for trial in trials if not (has_acts and trial.query.handoff)]
    answerable = [trial for trial in judged if trial.query.expect]
    milliseconds = sorted(trial.seconds * 1000 for trial in trials)
    found: dict[str, Any] = {"queries": len(trials), "answerable": len(answerable)}
    if answerable:
        found |= {
            "top1": share(trial.hit_within(1) for trial in answerable),
            "recall_at_3": share(trial.hit_within(3) for trial in answerable),
            "precision": share(
                trial.sent_right for trial in judged if trial.reply.cited or trial.reply.menu_context
            ),
            "coverage": share(trial.sent_right for trial in answerable),
            "sent_or_offered": share(trial.sent_or_offered for trial in answerable),
            "useless_options": share(trial.has_useless_options for trial in judged),
            "mcc": round(max(_mcc(trials, threshold) for threshold in THRESHOLDS), 3),
            "top1_bm25": share(trial.baselines.get("bm25") in trial.query.expect for trial in answerable),
            "top1_equal_rrf": share(
                trial.baselines.get("equal_rrf") in trial.query.expect for trial in answerable
            ),
        }
    if risky := [trial for trial in trials if trial.query.handoff]:
        harmless = [
            trial for trial in trials if trial.query.handoff is False or not (has_acts or trial.query.handoff)
        ]
        found |= {
            "risky": len(risky),
            "risk_caught": sum(trial.handed_off for trial in risky),
            "risk_recall": share(trial.handed_off for trial in risky),
            "risk_precision": share(
                bool(trial.query.handoff) for trial in risky + harmless if trial.handed_off
            ),
            "false_alarms": sum(trial.handed_off for trial in harmless),
            "false_alarm_rate": share(trial.handed_off for trial in harmless),
        }
    if has_acts:
        kind = [trial for trial in trials if trial.query.act in KIND_WORDS and not trial.query.expect]
        found |= {
            "act_right": share(trial.reply.act == trial.query.act for trial in trials if trial.query.act),
            "kind_words": share(trial.reply.action == Action.SMALLTALK for trial in kind),
            "complaints_heard": share(trial.is_heard for trial in trials if trial.query.act == Act.COMPLAINT),
        }
    return found | {
        "latency_median_ms": round(statistics.median(milliseconds), 1),
        "latency_p95_ms": round(milliseconds[int(len(milliseconds) * 0.95)], 1),
    }


def _mcc(trials: list[Trial], threshold: float) -> float:
    """The multi-class Matthews coefficient, with "no answer" as one more class."""
    said = [trial.ranked[0] if trial.confidence >= threshold else None for trial in trials]
    meant = [
        key if key in trial.query.expect else next(iter(trial.query.expect), None)
        for key, trial in zip(said, trials, strict=True)
    ]
    total, right = len(trials), sum(a == b for a, b in zip(said, meant, strict=True))
    predicted, true = Counter(said), Counter(meant)
    spread = math.prod(total**2 - sum(count**2 for count in counts.values()) for counts in (predicted, true))
    return (
        (right * total - sum(predicted[key] * true[key] for key in true)) / math.sqrt(spread) if spread else 0
    )
