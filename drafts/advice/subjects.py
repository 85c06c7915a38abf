"""Cuts a note into its subjects.

Numbers, line breaks, 另外 and full stops all mark places where a subject may begin. A model, learnt from
`examples`, judges at which of them one does: the steps of one procedure are numbered too.
"""

import random
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from drafts.advice.audience import FOR_CUSTOMERS, FOR_STAFF, TEMPLATES
from knowledge.learning.cache import trained_once
from knowledge.learning.example_files import lines_of
from knowledge.learning.regression import FeatureRegression
from knowledge.presets.starters import templates
from knowledge.search import MODEL_SOURCES, WORDING_SOURCES, Postings, Question, Wording
from knowledge.text.normalise import alphanumeric, normalise, words

EXAMPLES = Path(__file__).with_name("examples") / "subjects.txt"
NEW_SUBJECT = "‖"  # The mark in the examples.
REGULARISATION = 1.0
# A writer who marks a place mostly means something by it. A full stop alone says less.
BEGINS_FROM = 0.25
BEGINS_UNMARKED_FROM = 0.65
MADE_UP_NOTES = 200
MAX_PIECES = 60
LONGEST_HEADING = 12  # Characters.
_NO_PASSAGES = Postings([])
_NUMBER = r"(?:[(（]?\d{1,2}(?:[)）、]|\.(?!\d))|[①-⑩]|[一二三四五六七八九十]、)"
_LINK = "(?:另外|还有|对了|再就是|再一个|再有|此外|顺便|最后|另[，,：:])"
_SPEAKER = r"[\[【][^\]】\n]{1,12}[\]】]"
_PROCEDURE = re.compile("流程|步骤|顺序|配方|[煮做用方吃]法$")
_ANY_SUBJECTS = re.compile(
    "通知|公告|须知|提[醒示]|注意|事[项儿情]?[：:]?$|几[点条个件]|[两三四五][点条个件]|会议|[开例晨早周]会|纪要|备忘|记一下|说一下"
    "|常问|问[题答]|大家|各位|所有人|[店新]规|规[矩定]|今[天日]|[本这下]周|更新|调整|变[动化]|汇总|安排|交[代待接]"
)
_PLACES = re.compile(rf"(?<=[\n。！!；;])(?![\s。！!])|(?<=[\s，,：:])(?={_NUMBER}|{_LINK})|(?<=\S)(?=[①-⑩])")
_OPENING = re.compile(
    rf"\s*(?P<speaker>{_SPEAKER})?\s*(?P<number>{_NUMBER})?\s*(?P<link>{_LINK})?(?:个事|一个事)?[\s，,：:]*"
)


class Piece(NamedTuple):
    start: int
    text: str
    mark: str  # What sets it apart from the piece before.
    body: str  # Without its number or its 另外.


def _pieces(text: str) -> list[Piece]:
    starts = sorted({0, *(found.start() for found in _PLACES.finditer(text))})
    pieces: list[Piece] = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        opening = _OPENING.match(text, start, end)
        assert opening
        before = text[:start].rstrip(" ")[-2:]
        line = "blank" if before == "\n\n" else "line" if before.endswith("\n") else ""
        mark = " ".join(filter(None, [line, *(name for name, part in opening.groupdict().items() if part)]))
        body = text[opening.end() : end].strip()
        if pieces and not alphanumeric(pieces[-1].body):
            previous = pieces.pop()
            pieces.append(
                Piece(
                    previous.start, previous.text + text[start:end], f"{previous.mark} {mark}".strip(), body
                )
            )
        else:
            pieces.append(Piece(start, text[start:end], mark, body))
    return pieces


@lru_cache(maxsize=512)
def _topics(text: str) -> np.ndarray:
    return Question(text).prediction.topics


def _characters(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d的了是不要在一就有都可以个别每]", text))


def _relatedness(text: str, earlier: str) -> float:
    """Return how well the earlier text explains this one, in the model that links questions to their answers."""
    gains = Wording(text, _NO_PASSAGES).gains("", [earlier])
    return 2 * float(gains.mean()) if gains.size else 0


def _features(pieces: list[Piece]) -> Iterator[dict[str, float]]:
    """Describe the start of each piece but the first."""
    bodies = [normalise(piece.body) for piece in pieces]
    is_heading = [
        len(body) <= LONGEST_HEADING and not piece.text.rstrip().endswith(("。", "！"))
        for piece, body in zip(pieces, bodies, strict=True)
    ]
    # A short first line is a heading only if it stands out from the lines below.
    stands_out = is_heading[0] and (
        not any(is_heading[1:]) or any("number" in piece.mark for piece in pieces)
    )
    has_heading = not pieces[0].mark and (pieces[0].text.rstrip().endswith(("：", ":")) or stands_out)
    for position, piece in enumerate(pieces[1:], 1):
        body = bodies[position]
        previous = bodies[position - 1]
        earlier = " ".join(bodies[:position])
        own = _characters(body)
        own_words = words(body)
        topics = _topics(body)
        previous_topics = _topics(previous)
        found = {
            "has heading": has_heading,
            "follows heading": position == 1 and has_heading,
            "is heading": is_heading[position],
            "length": min(len(body), 30) / 15,
            "length before": min(len(previous), 30) / 15,
            "shared with previous": min(len(own & _characters(previous)), 4) / 2,
            "shared with earlier": len(own & _characters(earlier)) / (len(own) or 1) * 3,
            "shared words": min(sum(len(word) > 1 and word in earlier for word in own_words), 2),
            "same topic": 2 * np.sqrt(topics * _topics(earlier)).sum(),
            "related": _relatedness(body, previous),
            "related to earlier": _relatedness(body, earlier),
            "clear topic": topics.max(),
            "both clear": 2
            * min(topics.max(), previous_topics.max())
            * (topics.argmax() != previous_topics.argmax()),
            "unmarked among marked": not piece.mark and any(other.mark for other in pieces[1:]),
            "unnumbered among numbered": "number" not in piece.mark
            and any("number" in other.mark for other in pieces),
        }
        kind = piece.mark.split()[-1] if piece.mark else "stop"
        yield {
            **{name: float(value) for name, value in found.items()},
            **{f"{kind}: {name}": float(value) / 2 for name, value in found.items()},
            **dict.fromkeys(
                [kind, f"mark {piece.mark}", f"opens {body[:1]}", f"opens {''.join(own_words[:1])}"], 1
            ),
            **{f"link {link}": 1 for link in re.findall(_LINK, piece.text)[:1]},
            **{f"heading {character}": 0.6 for character in bodies[0][:20] if has_heading},
            **{f"has {character}": 0.25 for character in body},
        }


def _made_up_notes() -> list[str]:
    """Return more examples: the templates' answers, which have one subject, and unrelated notes put together."""
    chance = random.Random(0)
    answers = [article["content"] for template in templates().values() for article in template.articles]
    notes = [line.rstrip("。") + "。" for path in (FOR_STAFF, FOR_CUSTOMERS) for line in lines_of(path)]
    joined = [
        chance.choice([NEW_SUBJECT, f"\n{NEW_SUBJECT}", f"{NEW_SUBJECT}另外"]).join(chance.sample(notes, 2))
        for _note in range(MADE_UP_NOTES)
    ]
    return chance.sample(answers, MADE_UP_NOTES) + joined


def train() -> FeatureRegression:
    examples: list[dict[str, float]] = []
    answers = []
    for line in lines_of(EXAMPLES) + _made_up_notes():
        parts = line.replace("\\n", "\n").split(NEW_SUBJECT)
        starts = np.cumsum([len(part) for part in parts[:-1]])
        pieces = _pieces("".join(parts))
        examples += _features(pieces)
        answers += [any(abs(start - piece.start) <= 1 for start in starts) for piece in pieces[1:]]
    return FeatureRegression(examples, answers, REGULARISATION)


get_model = trained_once(
    train, [EXAMPLES, FOR_STAFF, FOR_CUSTOMERS, *TEMPLATES, Path(__file__), *MODEL_SOURCES, *WORDING_SOURCES]
)


def names_a_procedure(heading: str) -> bool:
    return bool(_PROCEDURE.search(heading))


def _heads_one_subject(pieces: list[Piece]) -> bool:
    """Say whether the note is a list under a heading of its own, such as 收档流程, and not under 几件事."""
    first, *rest = pieces
    heading = first.text.strip()
    is_numbered_list = "number" not in first.mark and "number" in rest[0].mark
    is_heading = is_numbered_list or heading.endswith(("：", ":")) or names_a_procedure(heading)
    turns_elsewhere = any("link" in piece.mark and "最后" not in piece.text for piece in rest)
    is_short = len(heading) <= LONGEST_HEADING
    return bool(is_heading and is_short and not (_ANY_SUBJECTS.search(heading) or turns_elsewhere))


def split(text: str, *, only_at_marks: bool = False) -> list[str]:
    """Return the text of each subject. A note too long to be jotted down is not cut here."""
    pieces = _pieces(text)
    if not 1 < len(pieces) <= MAX_PIECES or _heads_one_subject(pieces):
        return [text]
    subjects = [pieces[0].text]
    for piece, features in zip(pieces[1:], _features(pieces), strict=True):
        least = BEGINS_FROM if piece.mark else BEGINS_UNMARKED_FROM
        is_possible = (piece.mark or not only_at_marks) and not subjects[-1].rstrip().endswith(("：", ":"))
        if is_possible and get_model().probability(features) >= least:
            subjects.append("")
        subjects[-1] += piece.text
    return [_OPENING.sub("", subject, count=1).strip() for subject in subjects] if subjects[1:] else [text]
