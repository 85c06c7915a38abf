"""Finds the questions and answers in running text."""

import re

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
SHORT_QUESTION = 40


def is_question(text: str) -> bool:
    text = text.strip(" ~～啊呀")
    is_short = len(text) <= SHORT_QUESTION and not re.search("[，。,]", text)
    return bool(_ASKS.search(text) or (is_short and _ASKS_INSIDE.search(text)))


def pairs_in(text: str) -> list[tuple[str, str]]:
    """Marked with 问： and 答： or Q: and A:, or else a question on a line of its own above its answer."""
    pairs, text = [], re.sub(r"[【\[](问题?|答案?|[QA])[】\]][:：]?", r" \1：", text)
    for block in _QUESTION.split(text)[1:]:
        pieces = _ANSWER.split(block, maxsplit=1)
        question, answer = pieces if len(pieces) == 2 else block.partition("\n")[::2]
        pairs.append((question.strip(), answer.strip()))
    if not pairs:
        is_numbered = False
        for line in text.split("\n"):
            body = re.sub(f"^{_NUMBER}", "", line)
            found = re.fullmatch(r"(.{2,40}?[?？])(.*)" if body != line else r"(.{2,40}[?？])()", body)
            # In a numbered list of questions, a bare heading is one too.
            is_next = is_numbered and body != line and len(body) <= 15 and not re.search("[，。]", body)
            if found or is_next or re.fullmatch(".{2,40}吗", body):
                pairs.append((found[1], _ANSWER.sub("", found[2], count=1).strip()) if found else (body, ""))
                is_numbered = body != line
            elif pairs:
                pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]}\n{_ANSWER.sub('', line, count=1)}".strip())
    return [(question, answer) for question, answer in pairs if question and answer]


def questions_and_statements(text: str) -> tuple[list[str], list[str]]:
    if pairs := pairs_in(text):
        return [question for question, _answer in pairs], markup.sentences("\n".join(a for _q, a in pairs))
    sentences = markup.sentences(text)
    return [s for s in sentences if is_question(s)], [s for s in sentences if not is_question(s)]
