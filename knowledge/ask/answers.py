"""Builds the answer from the evidence's own text: quoted, or written by a model and checked."""

import math
import re

from django.conf import settings
from django.utils.translation import gettext as _

from knowledge.ai import chat, validator
from knowledge.ai.endpoint import Failure
from knowledge.ask.evidence import Evidence
from knowledge.ask.inquiry import Inquiry
from knowledge.search import OFFER_FROM, Keywords
from knowledge.text.privacy import LABEL

MAX_SOURCES = 5
MAX_LINKED_LINES = 4  # A linked source is quoted only while the answer has fewer lines than this.
# Lengths, in characters.
LONGEST = 300
LONGEST_LINKED = 200
LONGEST_WRITTEN = 1000
MARK_LENGTH = 6  # The room kept for a mark such as [S1].
IN_TITLE = 0.3  # A word of the title is what every sentence is about.
# What a sentence inherits from the one before it, and from the one after.
FOLLOWS = 0.4
PRECEDES = 0.15
BEST_FITTING = 0.7
DECAY = 0.7  # How much of an inherited score passes on to the sentence after.
WORTH_QUOTING = 0.1  # The least share of the best sentence's score.
WRITE = """You answer a takeaway shop's staff from its own notes. Reply with JSON: {"answer": ...}
Say only what the sources say, briefly and in the question's language, with a mark such as [S1] after each sentence. Copy numbers exactly. If the sources do not answer it, give null."""


def answer(inquiry: Inquiry, found: list[Evidence]) -> tuple[str, list[Evidence]]:
    """Return the answer's text and its sources. There are no sources when it abstains."""
    abstention: tuple[str, list[Evidence]] = _("Nothing in the answers or documents settles this."), []
    if not (found and found[0].suffices):
        inquiry.note("abstain")
        return abstention
    floor = max(OFFER_FROM, found[0].confidence / 2)
    relevant = [evidence for evidence in found if evidence.confidence >= floor or evidence.link_label]
    first_with_text = {evidence.text: evidence for evidence in reversed(relevant)}  # A copy adds nothing.
    sources = [evidence for evidence in relevant if first_with_text[evidence.text] is evidence][:MAX_SOURCES]
    written = _written(inquiry, sources) if inquiry.asked.write else ""
    if written is None:
        inquiry.note("abstain", because="the language model found no answer in the sources")
        return abstention
    inquiry.note("answer", how="written" if written else "quoted")
    return written or _quoted(sources, inquiry.keywords), sources


def _quoted(sources: list[Evidence], keywords: Keywords) -> str:
    """Quote the best file, then what that quotation links to, then a source of the other kind."""
    first = sources[0]
    numbered = dict(enumerate(sources, 1))
    same_file = {
        number: source
        for number, source in numbered.items()
        if source.file_path == first.file_path and source.collection == first.collection
    }
    lines = [f"{first.text} [S1]"] if first.article else _best_sentences(same_file, keywords, LONGEST)
    for number, source in numbered.items():
        if number in same_file or not source.link_label:
            continue
        if source.link_label in lines[0] and len(lines) < MAX_LINKED_LINES:
            quotation = _best_sentences({number: source}, keywords, LONGEST_LINKED)[0]
            lines.append(f"{source.link_label}：{quotation}")
    # An article and a document may disagree, and staff should see both.
    of_other_kind = (
        number
        for number, source in numbered.items()
        if source.suffices and bool(source.article) != bool(first.article)
    )
    other = next(of_other_kind, None)
    if other and f"[S{other}]" not in "".join(lines):
        lines += _best_sentences({other: numbered[other]}, keywords, LONGEST_LINKED)
    return "\n".join(lines)


def _best_sentences(sources: dict[int, Evidence], keywords: Keywords, room: int) -> list[str]:
    """Return the best sentences that fit in `room`: a line for each source, in the order of its text."""
    scores = _sentence_scores(sources, keywords)
    floor = WORTH_QUOTING * max(scores.values())
    chosen: dict[int, dict[int, str]] = {}
    for number, i in sorted(scores, key=lambda place: -scores[place]):
        sentence = sources[number].sentences[i]
        mark = 0 if number in chosen else MARK_LENGTH
        if not chosen:
            sentence = _clipped(sentence, keywords, room - mark - 1)
        needed = len(sentence) + 1 + mark
        if scores[number, i] >= floor and needed <= room:
            chosen.setdefault(number, {})[i] = sentence
            room -= needed
    return [f"{_joined(sentences)} [S{number}]" for number, sentences in sorted(chosen.items())]


def _sentence_scores(sources: dict[int, Evidence], keywords: Keywords) -> dict[tuple[int, int], float]:
    """Score each sentence by its own words and its neighbours'. A key is a source's number and a position."""
    weights = _word_weights(sources, keywords)
    scores: dict[tuple[int, int], float] = {}
    for number, source in sources.items():
        own = [
            sum(
                weight * word.share_in(sentence) for word, weight in zip(keywords.words, weights, strict=True)
            )
            for sentence in source.normalised
        ]
        # Where the question's words are not the text's, the sentence that fits best must still come first.
        if number == min(sources):
            own[source.best] += sum(weights) * BEST_FITTING * source.fit.familiarity
        # The heading leads into the text of the first source.
        inherited = max(sum(weights), 1) * IN_TITLE if number == min(sources) else 0.0
        for i, score in enumerate(own):
            following = own[i + 1] if i + 1 < len(own) else 0
            scores[number, i] = score + FOLLOWS * inherited + PRECEDES * following
            inherited = max(score, DECAY * inherited)
    return scores


def _word_weights(sources: dict[int, Evidence], keywords: Keywords) -> list[float]:
    """Weigh each word of the question by how well it tells these sources' sentences apart."""
    sentences = [sentence for source in sources.values() for sentence in source.normalised]
    title = next(iter(sources.values())).context
    weights = []
    for word in keywords.words:
        occurrences = sum(word.text in sentence for sentence in sentences)
        weight = word.weight * math.log(1 + len(sentences) / (0.5 + occurrences))
        if word.text in title:
            weight *= IN_TITLE
        weights.append(weight)
    return weights


def _clipped(sentence: str, keywords: Keywords, room: int) -> str:
    """Cut a sentence down to `room` characters, from the clause that covers the question best."""
    if len(sentence) <= room:
        return sentence
    starts = [0, *(found.end() for found in re.finditer("[，,、]", sentence[:5000]))]
    window = room * 2 // 3
    start = max(starts, key=lambda start: keywords.coverage(sentence[start : start + window].lower()))
    end = start + room - 2  # Leaves room for an ellipsis at each end.
    before = "…" if start else ""
    after = "…" if end < len(sentence) else ""
    return before + sentence[start:end] + after


def _joined(sentences: dict[int, str]) -> str:
    """Join sentences by their positions, with an ellipsis where some are left out."""
    text = ""
    for i, sentence in sorted(sentences.items()):
        if text and i - 1 not in sentences:
            text += "…"
        elif text and text[-1] not in "。！？；":
            text += "\n"
        text += sentence
    return text


def _citable(sources: list[Evidence]) -> dict[int, validator.CitableText]:
    """Return the sources that fit in the language model's context, by number."""
    given = {}
    room = settings.LLM_CONTEXT
    for number, source in enumerate(sources, 1):
        text = f"{source.title}\n{source.text}"
        # Whole or not at all: cutting a text short could drop its "but".
        if len(text) <= room:
            given[number] = validator.CitableText(text)
            room -= len(text)
    return given


def _written(inquiry: Inquiry, sources: list[Evidence]) -> str | None:
    """Have the language model write the answer, with one chance to repair it.

    Return an empty string when no valid text came, and None when it says that the sources hold no answer.
    """
    given = _citable(sources)
    if 1 not in given:
        return ""  # The best source does not fit.
    data = {"question": inquiry.asked.query, "sources": {f"S{n}": source.text for n, source in given.items()}}
    for _attempt in ("first", "repair"):
        reply = inquiry.consult("write", WRITE, data)
        if reply is None:
            break
        if reply.get("answer", "") is None:
            return None
        [text] = chat.texts([reply.get("answer")], LONGEST_WRITTEN) or [""]
        if LABEL.search(text):
            break  # It saw a masked phone number, which only a quotation can give.
        faults = validator.faults(text, given)
        if not faults:
            return validator.CITATION.sub(lambda mark: f"[S{int(mark[1])}]", text)
        inquiry.note("write", rejected=faults)
        data |= {"your_rejected_answer": text, "faults": " ".join(faults)}
    else:
        inquiry.model_failure = Failure.NONSENSE
    return ""
