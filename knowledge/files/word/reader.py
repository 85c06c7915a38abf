"""Rewrites a Word document to what its author sees, and converts it to Markdown."""

import io
import re
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

import mammoth
from django.utils.translation import gettext as _
from lxml import etree

from knowledge.files import html
from knowledge.files.reading import Reading, check_length, left_out_sentences, quoted
from knowledge.files.rows import check_unpacked
from knowledge.files.word import headings
from knowledge.files.word.numbering import Numbering
from knowledge.files.word.styles import Styles, W, child, text_of, value_of
from knowledge.files.xml import parse

_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARGIN_PARTS = re.compile(r"word/(?:header|footer)\d*\.xml")
# Few fonts have the characters that Mammoth gives for Wingdings.
_TICK_BOXES = str.maketrans("\U0001f5f9\U0001f5f7\U0001f78e\U0001f78f", "☑☒☐☐")
# Mammoth takes a link field's switches, such as its tip, for a part of the address.
_FIELD_SWITCHES = re.compile(r'href="(?P<address>[^"]*?)&quot;(?: \\l &quot;(?P<anchor>[^"&]*))?[^"]*"')
_HEADING_STYLES = "\n".join(f"p.Level{level} => h{level}:fresh" for level in range(1, headings.DEEPEST + 1))


def read(data: bytes) -> Reading:
    archive = ZipFile(io.BytesIO(data))
    check_unpacked(archive)
    rewriter = _Rewriter(archive)
    copy = io.BytesIO()
    with ZipFile(copy, "w") as rewritten:
        for name in dict.fromkeys(archive.namelist()):
            if _TEXT_PARTS.fullmatch(name):
                rewritten.writestr(name, rewriter.rewritten(archive.read(name)))
            elif name.endswith((".xml", ".rels")):
                rewritten.writestr(name, archive.read(name))
    converted = mammoth.convert_to_html(copy, style_map=_HEADING_STYLES, convert_image=lambda _image: [])
    left_out = left_out_sentences(struck=rewriter.struck, hidden=rewriter.hidden, pictures=rewriter.pictures)
    margins = [text_of(_part(archive, name)) for name in archive.namelist() if _MARGIN_PARTS.fullmatch(name)]
    if running := quoted(margins):
        left_out.append(_("Headers, footers and page numbers: %s.") % running)
    page = _FIELD_SWITCHES.sub(_address, converted.value).translate(_TICK_BOXES)
    return replace(html.read(page), left_out=left_out)


def _address(link: re.Match[str]) -> str:
    return f'href="{link["address"]}#{link["anchor"]}"' if link["anchor"] else f'href="{link["address"]}"'


def _part(archive: ZipFile, name: str) -> Any:
    return parse(archive.read(name)) if name in archive.namelist() else etree.Element("missing")


class _Rewriter:
    def __init__(self, archive: ZipFile) -> None:
        self.styles = Styles(_part(archive, "word/styles.xml"))
        self.numbering = Numbering(_part(archive, "word/numbering.xml"), self.styles)
        self.struck: list[str] = []
        self.hidden = 0
        self.pictures = 0

    def rewritten(self, xml: bytes) -> bytes:
        root = parse(xml)
        check_length(len(text_of(root)))
        self._choose_alternatives(root)
        self._remove_deleted(root)
        self.pictures += sum(1 for _picture in root.iter("{*}blip", "{*}imagedata"))
        for simple_field in list(root.iter(f"{W}fldSimple")):
            _expand(simple_field)
        for paragraph in list(root.iter(f"{W}p")):
            self._rewrite(paragraph)
        for body in root.iter(f"{W}body"):
            for paragraph, level in headings.levels(body, self.styles).items():
                self._make_heading(paragraph, level)
        return etree.tostring(root, encoding="utf-8")

    def _choose_alternatives(self, root: Any) -> None:
        """A text box is stored twice. Mammoth reads the fallback, so the other must not be counted."""
        for choice in list(root.iter("{*}Choice")):
            alternatives = choice.getparent()
            if alternatives.find("{*}Fallback") is not None:
                alternatives.remove(choice)
        for drawing in list(root.iter(f"{W}drawing")):
            if boxes := list(drawing.iter(f"{W}txbxContent")):
                etree.SubElement(drawing.getparent(), f"{W}pict").extend(boxes)

    def _remove_deleted(self, root: Any) -> None:
        self.hidden += sum(1 for _comment in root.iter(f"{W}commentReference"))
        for deleted in list(root.iter(f"{W}del", f"{W}moveFrom")):
            parent = deleted.getparent()
            if len(deleted):
                self.hidden += deleted.tag == f"{W}del"
                parent.remove(deleted)
            elif parent.tag == f"{W}trPr":
                row = parent.getparent()
                row.getparent().remove(row)

    def _rewrite(self, paragraph: Any) -> None:
        had_text = text_of(paragraph).strip()
        is_struck = self._remove_unseen_runs(paragraph)
        is_emptied = bool(had_text) and not text_of(paragraph).strip()
        is_deleted = any(value_of(paragraph, f"pPr/rPr/{mark}") for mark in ("del", "moveFrom"))
        if is_deleted or (is_emptied and not is_struck):
            return  # Word gives it no number.
        label = self.numbering.next_label(paragraph)
        if label is not None:
            _unnumber(paragraph)
            if label and text_of(paragraph).strip():
                run = etree.Element(f"{W}r", label="")
                child(run, "t").text = label if label.endswith(("、", "）", "：")) else f"{label} "
                paragraph.insert(1, run)

    def _remove_unseen_runs(self, paragraph: Any) -> bool:
        """Empty the runs that are hidden or struck through, and say whether any was struck."""
        struck: list[str] = []
        was_struck = False
        for run in paragraph.iter(f"{W}r"):
            text = text_of(run)
            if not text or run.find(f"{W}t") is None:
                continue
            is_hidden = self.styles.is_on(run, "vanish")
            is_struck = not is_hidden and any(self.styles.is_on(run, name) for name in ("strike", "dstrike"))
            self.hidden += is_hidden
            if is_struck:
                struck.append(struck.pop() + text if was_struck else text)
            if is_hidden or is_struck:
                for part in run.findall(f"{W}t"):
                    run.remove(part)
            was_struck = is_struck
        self.struck += struck
        return bool(struck)

    def _make_heading(self, paragraph: Any, level: int) -> None:
        _unnumber(paragraph)
        child(child(paragraph, "pPr"), "pStyle").set(f"{W}val", f"Level{level}")
        for bold in list(paragraph.iter(f"{W}b")):
            bold.getparent().remove(bold)


def _unnumber(paragraph: Any) -> None:
    """Keep Mammoth from making a list of the paragraph, which would start again at 1."""
    properties = child(child(paragraph, "pPr"), "numPr")
    for name in ("ilvl", "numId"):
        child(properties, name).set(f"{W}val", "0")


def _expand(simple_field: Any) -> None:
    """Write a field in its long form, which is the only one that Mammoth reads."""

    def marker(kind: str) -> Any:
        run = etree.Element(f"{W}r")
        child(run, "fldChar").set(f"{W}fldCharType", kind)
        return run

    instruction = etree.Element(f"{W}r")
    child(instruction, "instrText").text = simple_field.get(f"{W}instr")
    for part in (marker("begin"), instruction, marker("separate"), *simple_field, marker("end")):
        simple_field.addprevious(part)
    simple_field.getparent().remove(simple_field)
