"""What a finished chat teaches. Only a person's conclusions count: the bot's replies are knowledge already."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from drafts.advice import parts
from drafts.intake.material import Material
from drafts.intake.redaction import scrub
from drafts.models import Kind, ModelHelp
from knowledge.ai import chat, validator
from knowledge.concurrency.transactions import outside_transaction
from knowledge.tenants.models import Merchant
from knowledge.text import markup
from knowledge.text.normalise import alphanumeric, normalise

MOST = 5
SHORTEST = 4  # Characters of a conclusion.
LONGEST_TITLE = 60
INSTRUCTIONS = f"""You turn a takeaway shop's finished chat into reusable knowledge. Reply with one JSON object:
{{"drafts": [{{"kind": ..., "title": ..., "content": ...}}]}}
- At most {MOST} drafts in Simplified Chinese, each clear without the chat. Use only what staff concluded; with no conclusion, give [].
- kind: {", ".join(Kind.values)}.
- Leave out names, orders, and refunds or gifts made to this customer alone."""

_PASSING = re.compile(
    "已经(?!改|换成|调整|恢复)|已[帮给为安催电联处回解]|马上|这就|正在|再等|稍后|今天|这[单次]|发[给一]?[我下]|提供一?下|不清楚|不知道|不确定"
    "|^(?!.*(?:如果|的话)).*[你您]的?(?:订单|餐)"
)
_CORRECTION = re.compile("^(?:说|打|写|发|记)错了，")
_INSIGHTS = {
    Kind.FALSE_HYPOTHESIS: re.compile(
        "(?:以为|怀疑).+(?:其实|实际|结果|后来|不是)|不是.+(?:而是|[，,]是)|排除了?|并不是"
    ),
    Kind.ROOT_CAUSE: re.compile(
        "原因[是在:：]|根因|是因为|是由于|(?:导致|造成)[的了]|查[到了出]一?下?，?是|发现是"
    ),
    Kind.LESSON: re.compile("(?:以后|下次|今后|往后).{0,20}(?:要|得|先|别|不|记得|注意|一律|必须)|教训"),
}
_STEPS = re.compile(
    "先.+(?:再|然后)|第一步|步骤|1[.、].+2[.、]|(?:点击?|打开|进入).+(?:点击?|选择?)", re.DOTALL
)


@dataclass(frozen=True)
class Line:
    speaker: Literal["customer", "staff", "note"]
    text: str


@dataclass(frozen=True)
class Harvest:
    materials: list[Material]
    one_offs: list[str]


@outside_transaction()
def harvest(lines: Sequence[Line], merchant: Merchant) -> Harvest:

    one_offs: list[str] = []
    clean = [
        Line(line.speaker, scrub(line.text, one_offs, is_customer=line.speaker == "customer"))
        for line in lines
    ]
    clean = [line for line in clean if line.text]
    found, help = list(_by_rules(clean)), ""
    if chat.is_available(merchant) and any(line.speaker != "customer" for line in clean):
        written = _by_model(clean, merchant)
        found, help = (found, ModelHelp.FAILED) if written is None else (written, "")
    unique = {(material.title, material.content): material for material in found}
    return Harvest([replace(m, one_offs=one_offs, model_help=help) for m in unique.values()][:MOST], one_offs)


def _by_rules(lines: Sequence[Line]) -> Iterator[Material]:
    problem = next((line.text for line in lines if line.speaker == "customer"), "").rstrip("。")[
        :LONGEST_TITLE
    ]
    waiting: list[str] = []
    answers: dict[str, list[str]] = {}
    insights: dict[Kind, list[str]] = {}
    question = problem
    for line in lines:
        if line.speaker == "customer":
            waiting += [text[:LONGEST_TITLE]] if parts.is_question(text := line.text.rstrip("。")) else []
            continue
        said = []
        for sentence in markup.sentences(line.text):
            kind = next((kind for kind, pattern in _INSIGHTS.items() if pattern.search(sentence)), None)
            if line.speaker == "note":
                kind = kind or (Kind.PROCEDURE if _STEPS.search(sentence) else None)
            if kind:
                insights.setdefault(kind, []).append(sentence)
            elif line.speaker == "staff" and not (
                parts.is_question(sentence.rstrip("。")) or _PASSING.search(sentence)
            ):
                said.append(sentence)
        if said and waiting:
            question = max(waiting, key=lambda asked: len(set(pairwise(asked)) & set(pairwise(line.text))))
            waiting.remove(question)
        answer = answers.setdefault(question, [])
        for sentence in said:
            if _CORRECTION.match(sentence):
                del answer[-1:]
            answer.append(_CORRECTION.sub("", sentence))
    for question, sentences in answers.items():
        if question and len(alphanumeric(normalise(content := "".join(sentences)))) >= SHORTEST:
            yield Material(question, content, kind=Kind.PROCEDURE if _STEPS.search(content) else Kind.FAQ)
    for kind, sentences in insights.items():
        if len(content := "".join(sentences)) > SHORTEST:
            about = f"顾客反映：{problem}{'' if problem[-1] in '?？' else '。'}\n" if problem else ""
            yield Material(f"{kind.label}：{problem or content[:20]}", about + content, kind=kind)


def _by_model(lines: Sequence[Line], merchant: Merchant) -> list[Material] | None:
    """None when its output is unusable."""
    transcript = [{line.speaker: line.text[:300]} for line in lines[-40:]]
    offered = (chat.ask_object(INSTRUCTIONS, {"chat": transcript}, merchant, "chat") or {}).get("drafts")
    if not isinstance(offered, list):
        return None
    evidence = {1: validator.CitableText(" ".join(line.text for line in lines))}
    found = []
    for item in offered[:MOST]:
        texts = chat.texts([item.get("title"), item.get("content")], 2000) if isinstance(item, dict) else []
        title, content = (scrub(text, []) for text in texts) if len(texts) == 2 else ("", "")
        if (
            not (title and content)
            or item.get("kind") not in Kind.values
            or validator.faults(f"{content}[S1]", evidence)
        ):
            return None
        found.append(Material(title.rstrip("。")[:LONGEST_TITLE], content, kind=item["kind"]))
    return found
