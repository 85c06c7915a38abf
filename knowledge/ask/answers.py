"""Builds the answer from the evidence's own text: quoted, or written by a model and checked."""

import math
import re

from django.conf import settings
from django.utils.translation import gettext as _

from knowledge.ai import chat, validator
from knowledge.ask.evidence import Evidence
from knowledge.ask.inquiry import Inquiry
from knowledge.search import OFFER_FROM, Keywords
from knowledge.text.privacy import LABEL

MAX_SOURCES = 5
LONGEST, LONGEST_LINKED, LONGEST_WRITTEN = 300, 200, 1000  # Characters.
IN_TITLE = 0.3  # A word of the title is what every sentence is about.
# What a sentence inherits from the one before it, and from the one after.
FOLLOWS, PRECEDES = 0.4, 0.15
WORTH_QUOTING = 0.1
WRITE = """You answer a takeaway shop's staff from its own notes. Reply with JSON: {"answer": ...}
Say only what the sources say, briefly and in the question's language, with a mark such as [S1] after each sentence. Copy numbers exactly. If the sources do not answer it, give null."""


def answer(inquiry: Inquiry, found: list[Evidence]) -> tuple[str, list[Evidence]]:
    """With no sources when it abstains."""
    abstention: tuple[str, list[Evidence]] = _("Nothing in the answers or documents settles this."), []
    if not (found and found[0].suffices):
        inquiry.note("abstain")
        return abstention
    sources = [e for e in found if e.confidence >= max(OFFER_FROM, found[0].confidence / 2) or e.link_label][
        :MAX_SOURCES
    ]
    written = _written(inquiry, sources) if inquiry.asked.write else ""
    if written is None:
        inquiry.note("abstain", because="the language model found no answer in the sources")
        return abstention
    inquiry.note("answer", how="written" if written else "quoted")
    return written or _quoted(sources, inquiry.wording), sources


def _quoted(sources: list[Evidence], wording: Keywords) -> str:
    first = sources[0]
    same = {
        n: e
        for n, e in enumerate(sources, 1)
        if (e.file_path, e.collection) == (first.file_path, first.collection)
    }
    lines = [f"{first.text} [S1]"] if first.article else _best_sentences(same, wording, LONGEST)
    for number, source in enumerate(sources, 1):
        if number not in same and source.link_label and source.link_label in lines[0] and len(lines) < 4:
            lines.append(
                f"{source.link_label}：{_best_sentences({number: source}, wording, LONGEST_LINKED)[0]}"
            )
    # An article and a document may disagree, and staff should see both.
    others = (n for n, e in enumerate(sources, 1) if e.suffices and bool(e.article) != bool(first.article))
    if (other := next(others, None)) and f"[S{other}]" not in "".join(lines):
        lines += _best_sentences({other: sources[other - 1]}, wording, LONGEST_LINKED)
    return "\n".join(lines)


def _best_sentences(sources: dict[int, Evidence], wording: Keywords, room: int) -> list[str]:
    """A line a source, with its sentences in their own order."""
    everywhere = [sentence for source in sources.values() for sentence in source.normalised]
    title = next(iter(sources.values())).context
    weights = [
        word.weight
        * math.log(1 + len(everywhere) / (0.5 + sum(word.text in sentence for sentence in everywhere)))
        * (IN_TITLE if word.text in title else 1)
        for word in wording.words
    ]
    scores: dict[tuple[int, int], float] = {}
    for number, source in sources.items():
        own = [
            sum(weight * word.share_in(sentence) for word, weight in zip(wording.words, weights, strict=True))
            for sentence in source.normalised
        ]
        inherited = (
            max(sum(weights), 1) * IN_TITLE * (number == min(sources))
        )  # The heading leads into the text.
        for i, score in enumerate(own):
            scores[number, i] = score + FOLLOWS * inherited + PRECEDES * sum(own[i + 1 : i + 2])
            inherited = max(score, 0.7 * inherited)
    chosen: dict[int, dict[int, str]] = {}
    floor = WORTH_QUOTING * max(scores.values())
    for number, i in sorted(scores, key=lambda place: -scores[place]):
        sentence, mark = sources[number].sentences[i], 6 * (number not in chosen)
        sentence = sentence if chosen else _clipped(sentence, wording, room - mark - 1)
        if scores[number, i] >= floor and len(sentence) + 1 + mark <= room:
            chosen.setdefault(number, {})[i] = sentence
            room -= len(sentence) + 1 + mark
    return [f"{_joined(sentences)} [S{number}]" for number, sentences in sorted(chosen.items())]


def _clipped(sentence: str, wording: Keywords, room: int) -> str:
    if len(sentence) <= room:
        return sentence
    starts = [0, *(found.end() for found in re.finditer("[，,、]", sentence[:5000]))]
    start = max(starts, key=lambda start: wording.coverage(sentence[start : start + room * 2 // 3].lower()))
    return "…" * bool(start) + sentence[start : start + room - 2] + "…" * (start + room - 2 < len(sentence))


def _joined(sentences: dict[int, str]) -> str:
    text = ""
    for i, sentence in sorted(sentences.items()):
        joint = "…" if i - 1 not in sentences else "" if text[-1] in "。！？；" else "\n"
        text += joint * bool(text) + sentence
    return text


def _written(inquiry: Inquiry, sources: list[Evidence]) -> str | None:
    """Empty when no valid text came, and None when the model says that the sources hold no answer."""
    given, room = {}, settings.LLM_CONTEXT
    for number, source in enumerate(sources, 1):
        # Whole or not at all: cutting a text short could drop its "but".
        if len(text := f"{source.title}\n{source.text}") <= room:
            given[number], room = validator.CitableText(text), room - len(text)
    data = {"question": inquiry.asked.query, "sources": {f"S{n}": source.text for n, source in given.items()}}
    for _attempt in ("first", "repair") if 1 in given else ():
        said = inquiry.consult("write", WRITE, data)
        if said is None:
            break
        if said.get("answer", "") is None:
            return None
        [text] = chat.texts([said.get("answer")], LONGEST_WRITTEN) or [""]
        if LABEL.search(text):
            break  # It saw a masked phone number, which only a quotation can give.
        if not (faults := validator.faults(text, given)):
            return validator.CITATION.sub(lambda mark: f"[S{int(mark[1])}]", text)
        inquiry.note("write", rejected=faults)
        data |= {"your_rejected_answer": text, "faults": " ".join(faults)}
    return ""
