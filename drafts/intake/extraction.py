"""Turns a document into material: a draft for each question, table row, menu line or, failing those, section."""

import re
from collections.abc import Iterator
from itertools import groupby

from drafts.advice import parts
from drafts.intake.material import MAX_CONTENT, Material
from knowledge.articles.serializers import MAX_PHRASING
from knowledge.files import columns
from knowledge.models import Document, Passage
from knowledge.text import markup

# A name, perhaps a size, and a price with its unit. Several may share a line.
_DISH = re.compile(
    r"(?:\d{1,2}[.、] ?)?(?P<name>\d?[^\d\s，。：:.…¥￥]{1,18}?(?: [大中小例][份杯碗])?)[ \t：:.…—-]*+"
    r"(?P<price>(?:[¥￥] ?[\d.]{1,7}|[\d.]{1,7} ?[元块]|(?<=[ .…：])(?:[\d.]{1,5}(?= |$)|时价))(?:[/起（(]\S{0,20})?)\s*"
)
_SERIAL = re.compile("序号|编号|no\\.?|id|#", re.IGNORECASE)
_NAMES = re.compile("名称|菜名|品名|菜品|商品|产品|饮品|项目|name", re.IGNORECASE)


def materials_in(document: Document) -> list[Material]:
    materials = []
    passages = document.passages.defer("terms").order_by("number")
    # By section, since a question and its answer may lie in neighbouring passages.
    for _breadcrumb, group in groupby(passages, lambda passage: passage.breadcrumb):
        section = list(group)
        for title, content, passage in _found_in(section):
            materials.append(
                Material(
                    " ".join(title.split())[:MAX_PHRASING],
                    content[:MAX_CONTENT],
                    source=f"{document.path} {passage.location}"[-500:],
                    shop_id=document.shop_id,
                    document_id=document.pk,
                    passage_number=passage.number,
                )
            )
    return materials


def _found_in(section: list[Passage]) -> Iterator[tuple[str, str, Passage]]:
    prose: list[tuple[str, Passage]] = []
    has_rows = False
    for passage in section:
        lines, rows = _without_tables(passage.text)
        prose += [(line, passage) for line in markup.plain("\n".join(lines)).split("\n") if line]
        for title, content in filter(all, rows):
            has_rows = True
            yield title, content, passage
    heading, text = section[0].breadcrumb[-1], "\n".join(line for line, _passage in prose)
    priced = {line: dishes for line, _passage in prose if (dishes := _dishes(line))}
    if pairs := parts.pairs_in(text):
        for question, answer in pairs:
            yield question, answer, next(p for line, p in prose if question.split("\n")[0] in line)
    elif parts.is_question(heading) and text:
        question = re.sub(r"^(?:问题?|Q|)\d{0,3} ?[:：.、] ?", "", heading)
        yield question, re.sub(r"^(?:答案?|A) ?[:：] ?", "", text), section[0]
    elif len(priced) > 2 or 2 * len(priced) >= len(prose) > 1:
        for line, passage in prose:
            yield from (
                (f"{name}多少钱", f"{name} {price}。", passage) for name, price in priced.get(line, ())
            )
        if notes := [(line, passage) for line, passage in prose if "。" in line and line not in priced]:
            yield heading, "\n".join(line for line, _passage in notes), notes[0][1]
    elif text and not text.endswith(("：", ":")) and (not has_rows or "。" in text):
        yield heading, text.removeprefix(f"{heading}\n"), prose[0][1]


def _dishes(line: str) -> list[tuple[str, str]]:
    """Empty unless the line holds nothing else."""
    found = list(_DISH.finditer(line[:200]))
    return (
        [(dish["name"], dish["price"]) for dish in found]
        if sum(len(dish[0]) for dish in found) == len(line)
        else []
    )


def _without_tables(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    lines: list[str] = []
    rows: list[tuple[str, str]] = []
    header = None
    for line in text.split("\n"):
        if lines and markup.is_rule(line):
            header = markup.cells(lines.pop())
            if len(header) == 2 and parts.is_question(header[0]):  # A sheet of questions with no header.
                rows, header = [*rows, (header[0], header[1])], ["问题", "答案"]
        elif header and "|" in line:
            # A menu may repeat its columns side by side.
            cells, width = markup.cells(markup.with_labels(line)), [*header, header[0]].index(header[0], 1)
            width = width if header[0] and width > 1 else len(header)
            rows += [_row(header[i : i + width], cells[i : i + width]) for i in range(0, len(header), width)]
        else:
            header = None
            lines.append(line)
    return lines, rows


def _row(header: list[str], row: list[str]) -> tuple[str, str]:
    """A question and its answer, or a thing and what the other columns say of it."""
    by_field = {columns.field_of(name): cell for name, cell in zip(header, row, strict=False) if cell}
    if "content" in by_field and (asked := by_field.get("title") or by_field.get("question")):
        return asked, by_field["content"]
    kept = [
        (name, cell) for name, cell in zip(header, row, strict=False) if cell and not _SERIAL.fullmatch(name)
    ]
    if len(kept) < 2:
        return "", ""
    subject = next((item for item in kept if _NAMES.search(item[0])), kept[0])
    others = [f"{name}：{cell}" if name else cell for name, cell in kept if (name, cell) != subject]
    return subject[1], f"{subject[1]}，{'，'.join(others)}。"
