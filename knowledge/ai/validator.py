"""Checks a model's text against the evidence that it was given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.numerals import value_of

CITATION = re.compile(r"[\[【] ?[Ss](\d{1,3}) ?[\]】]")
# 一 is mostly no number (一下, 一起, 一点辣), so Chinese numerals count only before a unit.
_NUMBER = re.compile(
    r"\d+(?:\.\d+)?|(?!一点(?![钟半]))[零一二两三四五六七八九十百千半]+(?=个?(?:[元块折点天斤倍米]|分钟|小时|公里))"
)
_PROMISE = re.compile(
    "保证|一定|肯定|绝对|承诺|包[退换赔]|免费|免单|赠送|送[你您]|退|赔|补偿|打折|优惠|骑手(?:已|正)|https?:|www\\."
)
_PROHIBITION = re.compile("^(?:也?不[要能得可]?|别|禁止)(?:承诺|保证|答应|说|声称)?")
BOUNDARY_OVERLAP = 0.4  # The share of a rule's character pairs that a text must use to break it.


@dataclass(frozen=True)
class CitableText:
    text: str
    boundary: str = ""


def cited(text: str) -> list[int]:
    """Return the numbers of the sources that a text cites, in order."""
    return sorted({int(number) for number in CITATION.findall(text)})


def faults(text: str, sources: dict[int, CitableText]) -> list[str]:
    """Return what is wrong with a model's text, worded for the model's one attempt at a repair."""
    numbers = cited(text)
    if not numbers or not set(numbers) <= sources.keys():
        citations = " ".join(f"[S{number}]" for number in sources)
        return [f"Cite these sources and no other: {citations}."]
    said = normalise(CITATION.sub("", text))
    evidence = normalise(" ".join(sources[number].text for number in numbers))
    found = [f"{number:g} is not in the sources." for number in _numbers(said) - _numbers(evidence)]
    found += [f"The sources do not say “{word}”." for word in _unsupported_promises(said, evidence)]
    boundaries = [source.boundary for source in sources.values()]
    found += [f"Do not promise: {rule}" for rule in _broken_rules(boundaries, said, evidence)]
    return found if alphanumeric(said) else ["Write an answer."]


def _unsupported_promises(said: str, evidence: str) -> list[str]:
    """Return the text's promising words that the evidence lacks, or only denies while the text affirms them."""
    return [
        word
        for word in set(_PROMISE.findall(said))
        if not _affirms(evidence, word) and (word not in evidence or _affirms(said, word))
    ]


def _affirms(text: str, words: str) -> bool:
    """Say whether the text has these words at least once with no negation just before them."""
    return any(
        not re.search("[不没无未].{0,2}$", text[: found.start()])
        for found in re.finditer(re.escape(words), text)
    )


def _numbers(text: str) -> set[float]:
    return {value_of(number) for number in _NUMBER.findall(text)}


def _broken_rules(boundaries: Sequence[str], said: str, evidence: str) -> list[str]:
    """Return the rules in the boundaries whose words the text takes up although the evidence does not."""
    evidence_pairs = _character_pairs(evidence)
    added = _character_pairs(said) - evidence_pairs
    rules = [
        _PROHIBITION.sub("", rule) for text in boundaries for rule in re.split("[,;。、 ]", normalise(text))
    ]
    novel = {rule: _character_pairs(rule) - evidence_pairs for rule in rules}
    return [
        rule for rule, pairs in novel.items() if pairs and len(pairs & added) >= BOUNDARY_OVERLAP * len(pairs)
    ]


def _character_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(alphanumeric(text)))
