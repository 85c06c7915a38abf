"""Finds the questions and answers in running text."""

import re
from typing import NamedTuple

from knowledge.text import markup

_NUMBER = r"(?:[\d一二三四五六七八九十]{1,3}[.、．)）] ?)?"
_QUESTION = re.compile(
    rf"(?:^|(?<=[。！\s])){_NUMBER}(?:问题?|Q)\d{{0,3}} ?[:：] ?", re.MULTILINE | re.IGNORECASE
)
_ANSWER = re.compile(r"(?:(?<![A-Za-z])A|答案|[回解]?答)\d{0,3} ?[:：] ?", re.IGNORECASE)
_ASKS = re.compile(
    r"[?？]$|[吗么呢嘛]$|^(?:怎么|如何|为什么|为啥|能不能|可不可以|是否|请问)|怎么办$|多少钱?$|多久$"
)
_ASKS_INSIDE = re.compile("怎么|怎样|如何|为什么|为啥|什么|多少|多久|几点|哪|咋|(.)[不没]\\1")
SHORT_QUESTION = 40  # Characters.
SHORT_HEADING = 15  # Characters.


class Pair(NamedTuple):
    question: str
    answer: str


def is_question(text: str) -> bool:
    text = text.strip(" ~～啊呀")
    is_short = len(text) <= SHORT_QUESTION and not re.search("[，。,]", text)
    return bool(_ASKS.search(text) or (is_short and _ASKS_INSIDE.search(text)))


def only_asks(text: str) -> bool:
    """Say whether a line is a way to ask, with no answer after it."""
    return is_question(text) or bool(_ASKS_INSIDE.search(text) and not re.search("[：:。]", text))


def pairs_in(text: str) -> list[Pair]:
    """Return the questions that have an answer.

    They are marked with 问： and 答： or Q: and A:, or else each stands on a line of its own above its answer.
    """
    text = re.sub(r"[【\[](问题?|答案?|[QA])[】\]][:：]?", r" \1：", text)
    pairs = _marked_pairs(text) or _unmarked_pairs(text)
    return [pair for pair in pairs if pair.question and pair.answer]


def _marked_pairs(text: str) -> list[Pair]:
    pairs = []
    for block in _QUESTION.split(text)[1:]:
        pieces = _ANSWER.split(block, maxsplit=1)
        if len(pieces) == 2:
            question, answer = pieces
        else:
            question, _newline, answer = block.partition("\n")
        pairs.append(Pair(question.strip(), answer.strip()))
    return pairs


def _unmarked_pairs(text: str) -> list[Pair]:
    pairs: list[Pair] = []
    in_numbered_list = False
    for line in text.split("\n"):
        body = re.sub(f"^{_NUMBER}", "", line)
        is_numbered = body != line
        # Only after a numbered question may the answer start on the same line.
        found = re.fullmatch(r"(.{2,40}?[?？])(.*)" if is_numbered else r"(.{2,40}[?？])()", body)
        # In a numbered list of questions, a bare heading is one too.
        is_heading = (
            in_numbered_list and is_numbered and len(body) <= SHORT_HEADING and not re.search("[，。]", body)
        )
        if found:
            pairs.append(Pair(found[1], _ANSWER.sub("", found[2], count=1).strip()))
            in_numbered_list = is_numbered
        elif is_heading or re.fullmatch(".{2,40}吗", body):
            pairs.append(Pair(body, ""))
            in_numbered_list = is_numbered
        elif pairs:
            question, answer = pairs[-1]
            continuation = _ANSWER.sub("", line, count=1)
            pairs[-1] = Pair(question, f"{answer}\n{continuation}".strip())
    return pairs


def questions_and_statements(text: str) -> tuple[list[str], list[str]]:
    if pairs := pairs_in(text):
        questions = [pair.question for pair in pairs]
        statements = markup.sentences("\n".join(pair.answer for pair in pairs))
    else:
        sentences = markup.sentences(text)
        questions = [sentence for sentence in sentences if is_question(sentence)]
        statements = [sentence for sentence in sentences if not is_question(sentence)]
    return questions, statements
