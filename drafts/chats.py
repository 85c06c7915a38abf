"""What a finished chat teaches. Only a person's conclusions count: the bot's replies are knowledge already."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from drafts import parts
from drafts.material import Material
from drafts.models import Kind, ModelHelp
from knowledge.ai import chat, validator
from knowledge.tenants.models import Merchant
from knowledge.text import markup
from knowledge.text.masking import LABEL, mask
from knowledge.text.normalise import bare, normalise

MOST = 5
SHORTEST = 6  # Characters of a conclusion.
LONGEST_TITLE = 60
INSTRUCTIONS = f"""You turn a takeaway shop's finished chat into reusable knowledge. Reply with one JSON object:
{{"drafts": [{{"kind": ..., "title": ..., "content": ...}}]}}
- At most {MOST} drafts in Simplified Chinese, each clear without the chat. Use only what staff concluded; with no conclusion, give [].
- kind: {", ".join(Kind.values)}.
- Leave out names, orders, and refunds or gifts made to this customer alone."""

_PERSONAL = re.compile(
    LABEL.pattern + r"|\d{8,}|(?:单号|尾号)[是为:： ]*\d+|我(?:姓|叫(?!的|了))|收货人|我住"
)
_NAMED = re.compile(r"(?:欧阳|司马|(?![位的])[\u4e00-\u9fff])(?:先生|女士|小姐)")
_GESTURE = re.compile(
    r"[退赔补返送免减][给还了]?[你您]|[给帮][你您].{0,4}[退赔补返送免减]|(?:退|赔|补偿|返)款?了?[¥￥]?[\d一二两三五十]|免单"
)
_JUST_ONCE = re.compile(r"这[次单回]|本[次单]|破例|已经?|了$|\d|[一二两三五十]+[块元]")
_ALWAYS = re.compile("如果|的话|一律|都[会可是]|凡是|一般|规定|每次")
_COURTESY = re.compile(
    "(?:亲亲?|[你您]好|好的?|嗯+|收到|在的?|(?:实在|非常|很)?(?:抱歉|不好意思|对不起).{0,8}|谢谢.{0,6}|感谢.{0,8}|不客气|祝.{0,10}"
    "|请?稍等.{0,4}|久等了|.{0,6}(?:[看查问]一?下|看看|查查|问问|核实|确认一下).{0,8}|.{0,4}(?:回复|答复|联系)[你您]|给[你您]添麻烦了)[哈哦呀啊呢]*"
)
_PASSING = re.compile(
    "已经|已[帮给为安催电联处回解]|马上|这就|正在|[你您]的?(?:订单|餐)|这[单次]|发[给一]?[我下]|提供一?下|不清楚|不知道|不确定"
)
_INSIGHTS = {
    Kind.FALSE_HYPOTHESIS: re.compile(
        "(?:以为|怀疑).+(?:其实|实际|结果|后来|不是)|不是.+(?:而是|[，,]是)|排除了?|并不是"
    ),
    Kind.ROOT_CAUSE: re.compile("原因[是在:：]|根因|是因为|是由于|导致|造成的|查到是|发现是"),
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


def harvest(lines: Sequence[Line], merchant: Merchant) -> Harvest:
    """Call it outside any transaction."""
    one_offs: list[str] = []
    clean = [
        Line(line.speaker, _scrubbed(line.text, one_offs if line.speaker != "customer" else []))
        for line in lines
    ]
    clean = [line for line in clean if line.text]
    found, help = list(_by_rules(clean)), ""
    if chat.is_available(merchant) and any(line.speaker != "customer" for line in clean):
        written = _by_model(clean, merchant)
        found, help = (found, ModelHelp.FAILED) if written is None else (written, "")
    unique = {(material.title, material.content): material for material in found}
    return Harvest([replace(m, one_offs=one_offs, model_help=help) for m in unique.values()][:MOST], one_offs)


def _scrubbed(text: str, one_offs: list[str]) -> str:
    """Without courtesies, and without the clauses that hold a personal detail or a one-off gesture."""
    kept = []
    for sentence in markup.sentences(mask(text)):
        clauses = []
        for clause in re.split(
            r"[，,]|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])", sentence.rstrip("。！!；~～")
        ):
            clause = _NAMED.sub("顾客", clause.strip())
            if _PERSONAL.search(clause):
                continue
            if _GESTURE.search(clause) and (not _ALWAYS.search(sentence) or _is_just_once(clause)):
                one_offs.append(clause)
            elif bare(clause) and not _COURTESY.fullmatch(clause.removeprefix("顾客") or "亲"):
                clauses.append(clause)
        if clauses:
            kept.append("，".join(clauses) + "。" * (not clauses[-1].endswith(("?", "？"))))
    return "".join(kept)


def _is_just_once(clause: str) -> bool:
    return bool(re.search("[你您]|这[次单回]|破例", clause) and _JUST_ONCE.search(clause))


def _by_rules(lines: Sequence[Line]) -> Iterator[Material]:
    problem = next((line.text for line in lines if line.speaker == "customer"), "").rstrip("。")[
        :LONGEST_TITLE
    ]
    asked: list[str] = []
    answers: dict[str, list[str]] = {}
    insights: dict[Kind, list[str]] = {}
    question = ""
    for line in lines:
        if line.speaker == "customer":
            asked.append(line.text.rstrip("。")[:LONGEST_TITLE])
            continue
        for sentence in markup.sentences(line.text):
            kind = next((kind for kind, pattern in _INSIGHTS.items() if pattern.search(sentence)), None)
            if line.speaker == "note":
                kind = kind or (Kind.PROCEDURE if _STEPS.search(sentence) else None)
            if kind:
                insights.setdefault(kind, []).append(sentence)
            elif (
                line.speaker == "staff"
                and not parts.is_question(sentence.rstrip("。"))
                and not _PASSING.search(sentence)
            ):
                # What staff asked back was about the customer's first words, so a bare reply is no new question.
                question = next(
                    (text for text in reversed(asked) if parts.is_question(text)), question or problem
                )
                asked.clear()
                answers.setdefault(question, []).append(sentence)
    for question, sentences in answers.items():
        if question and len(bare(normalise(content := "".join(sentences)))) >= SHORTEST:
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
    evidence = {1: validator.Source(" ".join(line.text for line in lines))}
    found = []
    for item in offered[:MOST]:
        texts = chat.texts([item.get("title"), item.get("content")], 2000) if isinstance(item, dict) else []
        title, content = (_scrubbed(text, []) for text in texts) if len(texts) == 2 else ("", "")
        if (
            not (title and content)
            or item.get("kind") not in Kind.values
            or validator.faults(f"{content}[S1]", evidence)
        ):
            return None
        found.append(Material(title.rstrip("。")[:LONGEST_TITLE], content, kind=item["kind"]))
    return found
