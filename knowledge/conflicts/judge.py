"""Says how likely it is that two statements disagree.

Rules find the pairs that differ in a measure or in a yes and no. A model, learnt from `examples`, then judges
whether they are about the same thing under the same conditions.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knowledge.conflicts.statements import COMMON_SUBJECTS, Statement, statements_in
from knowledge.learning.cache import trained_once
from knowledge.learning.example_files import lines_of
from knowledge.learning.regression import FeatureRegression
from knowledge.presets import FOLDER
from knowledge.presets.starters import templates
from knowledge.search import MODEL_SOURCES, Question

EXAMPLES = Path(__file__).with_name("examples") / "pairs.txt"
REGULARISATION = 0.7
# These hold the handbooks of whole shops, one after another.
WHOLE_HANDBOOKS = [FOLDER / "staff" / name for name in ("meals.txt", "snacks.txt")]
RULES_A_HANDBOOK = 50
COPY_STEP = 2  # Only some rules are copied, or the copies would outnumber the examples.
BOUND = "bound"
YES_OR_NO = "yes or no"


class Conflict(NamedTuple):
    one: Statement
    other: Statement
    likelihood: float


def difference(one: Statement, other: Statement) -> str:
    """Return the kind of measure in which two statements differ, or BOUND, or YES_OR_NO, or an empty string."""
    if not (one.keys & other.keys):
        return ""
    for kind in sorted(
        {measure.kind for measure in one.measures} & {measure.kind for measure in other.measures}
    ):
        ours, theirs = ([m for m in statement.measures if m.kind == kind] for statement in (one, other))
        if not any(measure.overlaps(rival) for measure in ours for rival in theirs):
            return kind
    # 满88免配送费 and 满99免配送费 promise the same from different points.
    ours_bound, theirs_bound = ({(bound.kind, bound.bound) for bound in side.bounds} for side in (one, other))
    if one.measures == other.measures and one.bounds != other.bounds and ours_bound == theirs_bound:
        return BOUND
    is_yes_and_no = one.is_denial != other.is_denial and not (one.measures and other.measures)
    denied, affirmed = (one, other) if one.is_denial else (other, one)
    is_said_there = sum(word in affirmed.context for word in denied.words) >= max(len(denied.words) / 2, 1)
    return YES_OR_NO if is_yes_and_no and is_said_there and one.is_rule and other.is_rule else ""


def _characters(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]", text))


@lru_cache(maxsize=4096)
def _topics(text: str) -> np.ndarray:
    return np.sqrt(Question(text).prediction.topics)


def _overlap(one: set[str] | frozenset[str], other: set[str] | frozenset[str]) -> float:
    return len(one & other) / (min(len(one), len(other)) or 1)


def denied_in(statement: Statement) -> set[str]:
    """Return the characters of what a clause says no to, such as 进微波炉."""
    found = re.search("[不没无][能可会是有法以给]*(.+?)[了的哦]*$", statement.clause)
    return _characters(found[1]) if found and statement.is_denial else set()


def features(one: Statement, other: Statement, kind: str) -> dict[str, float]:
    sides = ((one, other), (other, one))
    lacking_names = [[name for name in a.names if name not in b.context] for a, b in sides]
    lacking_words = [[word for word in a.words if word not in b.context] for a, b in sides]
    own_characters = [_characters(a.title) - _characters(f"{b.context}{b.title}") for a, b in sides]
    titles = [_characters(statement.title) for statement in (one, other)]
    shared = one.words & other.words
    conditions = [a.conditions - b.conditions - (a.bounds if kind == BOUND else set()) for a, b in sides]
    found = {
        "shared words": min(sum(len(word) > 1 for word in shared), 3),
        "shared names": min(len(one.names & other.names), 3),
        "shared subject": bool(shared & COMMON_SUBJECTS.keys()),
        "another subject": any(name in COMMON_SUBJECTS for names in lacking_names for name in names),
        "word overlap": _overlap(one.words, other.words),
        "clause overlap": _overlap(_characters(one.clause), _characters(other.clause)),
        "context overlap": _overlap(_characters(one.context), _characters(other.context)),
        "same topic": float(
            _topics(f"{one.title} {one.sentence}") @ _topics(f"{other.title} {other.sentence}")
        ),
        "fewest own names": min(*map(len, lacking_names), 2),
        "most own names": min(max(map(len, lacking_names)), 3),
        "fewest own words": min(*map(len, lacking_words), 3),
        "most own words": min(max(map(len, lacking_words)), 5),
        # 鸭脖 and 鸭掌 are alike in all but what matters.
        "twin titles": all(own_characters) * _overlap(*titles),
        "own titles": min(*map(len, own_characters), 3),
        "own title in both": all(
            own & _characters(a.sentence) for own, (a, _b) in zip(own_characters, sides, strict=True)
        ),
        "one has a condition": any(conditions),
        "both have a condition": all(conditions),
        "same condition": bool(one.conditions & other.conditions),
        "both are rules": one.is_rule and other.is_rule,
        "title overlap": _overlap(*titles),
        "no own words": not any(lacking_words) and not any(conditions),
        "no own names": not any(lacking_names) and not any(conditions),
        "one has no own words": not all(lacking_words) and not any(conditions),
        "same title": _characters(one.title) == _characters(other.title),
        "title in the other": any(
            _overlap(_characters(a.title), _characters(b.context)) == 1 for a, b in sides
        ),
        "denial is affirmed": any(_overlap(denied_in(a), _characters(b.sentence)) > 0.5 for a, b in sides),
        "shortest clause": min(len(one.clause), len(other.clause), 10) / 10,
        "opposite bounds": {m.bound for m in (*one.measures, *other.measures)} >= {"above", "below"},
    }
    group = YES_OR_NO if kind == YES_OR_NO else "measure"
    return {
        **{name: float(value) for name, value in found.items()},
        **{f"{group}: {name}": float(value) for name, value in found.items()},
        kind.split()[0]: 1,
        # Some words, such as 加急 or 第二, set a case apart wherever they stand.
        **{f"own {character}": 0.5 for words in lacking_words for word in words for character in word},
    }


def _candidates(
    ones: Sequence[Statement], others: Sequence[Statement]
) -> Iterator[tuple[Statement, Statement, dict[str, float]]]:
    for one in ones:
        for other in others:
            if kind := difference(one, other):
                yield one, other, features(one, other, kind)


def _shops() -> list[list[tuple[str, str]]]:
    """Return the titles and the texts of several shops, none of which contradicts itself."""
    shops = [
        [(article["title"], article["content"]) for article in template.articles]
        for template in templates().values()
    ]
    for path in WHOLE_HANDBOOKS:
        rules = [
            (question, sentence)
            for sentence, question, *_rest in (line.split("\t") for line in lines_of(path))
        ]
        shops += [rules[start : start + RULES_A_HANDBOOK] for start in range(0, len(rules), RULES_A_HANDBOOK)]
    return shops


def _pairs_within_one_shop() -> Iterator[dict[str, float]]:
    """Yield pairs of one shop's different rules. Most pairs in a real knowledge base are of this kind."""
    for texts in _shops():
        for one, other in combinations(texts, 2):
            yield from (pair[2] for pair in _candidates(statements_in(*one), statements_in(*other)))


def _outdated_copies() -> Iterator[dict[str, float]]:
    """Yield pairs of a rule and its copy with another number, which is how most real conflicts arise."""
    texts = [text for shop in _shops() for text in shop if re.search(r"\d", text[1])]
    for number, (title, text) in enumerate(texts[::COPY_STEP]):
        changed = re.sub(r"\d+", lambda found: str(int(found[0]) + 1), text)
        copies = statements_in(title if number % 2 else "", changed)
        for one, other in zip(statements_in(title, text), copies, strict=False):
            yield from (pair[2] for pair in _candidates([one], [other]))


def train() -> FeatureRegression:
    """The examples say only whether two texts disagree. Where they do, the likest pair of clauses is taken for the cause."""
    examples = []
    answers = []
    for line in lines_of(EXAMPLES):
        label, title, text, other_title, other_text = line.split("\t")
        found = [
            pair[2]
            for pair in _candidates(statements_in(title, text), statements_in(other_title, other_text))
        ]
        if label == "1" and found:
            found = [
                max(
                    found,
                    key=lambda pair: pair["clause overlap"] + pair["word overlap"] - pair.get("yes", 0) / 2,
                )
            ]
        examples += found
        answers += [label == "1"] * len(found)
    for pairs, answer in ((list(_pairs_within_one_shop()), False), (list(_outdated_copies()), True)):
        examples += pairs
        answers += [answer] * len(pairs)
    return FeatureRegression(examples, answers, REGULARISATION)


get_model = trained_once(
    train,
    [
        EXAMPLES,
        *WHOLE_HANDBOOKS,
        *(FOLDER / "templates").glob("*.yaml"),
        *Path(__file__).parent.glob("*.py"),
        *MODEL_SOURCES,
    ],
)


def conflicts_between(ones: Sequence[Statement], others: Sequence[Statement], least: float) -> list[Conflict]:
    """Return the pairs that are at least this likely to disagree, the likeliest first."""
    model = get_model()
    judged = (
        Conflict(one, other, model.probability(found)) for one, other, found in _candidates(ones, others)
    )
    return sorted((pair for pair in judged if pair.likelihood >= least), key=lambda pair: -pair.likelihood)
