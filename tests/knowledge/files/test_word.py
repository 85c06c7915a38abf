"""A Word document, a web page and a note are read as their authors see them."""

import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, seed
from hypothesis import strategies as st

from drafts.intake.extraction import materials_in
from knowledge.documents.parser import parse
from knowledge.files import readers
from knowledge.files.word.numbering import written
from knowledge.models import Document
from knowledge.text import markup
from knowledge.text.numerals import value_of

pytestmark = pytest.mark.usefixtures("in_english")
W = nsdecls("w")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def lines(document):
    return markup.plain(readers.read("a.docx", saved(document)).text).split("\n")


def drafts(shop, name, data):
    shop.documents({name: data})
    with shop.inside():
        return {material.title: material.content for material in materials_in(Document.objects.get())}


def test_struck_hidden_and_deleted_text_is_left_out_and_named():
    document = docx.Document()
    document.styles.add_style("旧", WD_STYLE_TYPE.CHARACTER).font.strike = True
    paragraph = document.add_paragraph("盖饭")
    paragraph.add_run("25").font.strike = True
    paragraph.add_run("24").font.double_strike = True
    paragraph.add_run("23", "旧")
    paragraph.add_run("成本9").font.hidden = True
    paragraph._p.append(
        parse_xml(f'<w:del {W} w:id="1" w:author="a"><w:r><w:delText>21</w:delText></w:r></w:del>')
    )
    paragraph.add_run("22元。")
    reading = readers.read("a.docx", saved(document))
    assert reading.text == "盖饭22元。"
    assert reading.left_out == [
        "Text that is struck through: “252423”.",
        "Hidden text, deleted text or comments: 2.",
    ]


def test_numbers_are_counted_as_word_counts_them():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (kind, text) in enumerate([("chineseCounting", "%1、"), ("decimal", "%2)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride>'
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    for number, override in ((90, ""), (91, restart)):
        numbering.append(
            parse_xml(f'<w:num {W} w:numId="{number}"><w:abstractNumId w:val="90"/>{override}</w:num>')
        )
    for number, level in ((90, 0), (90, 1), (0, 0), (90, 1), (90, 0), (90, 1), (91, 0), (91, 0)):
        place = f'<w:numPr {W}><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
        document.add_paragraph("做。")._p.get_or_add_pPr().append(parse_xml(place))
    assert [line.removesuffix("做。") for line in lines(document)] == [
        "一、",
        "1) ",
        "",
        "2) ",
        "二、",
        "1) ",
        "五、",
        "六、",
    ]


@seed(1)
@given(st.integers(1, 99))
def test_a_chinese_label_has_its_number(number):
    assert value_of(written(number, "chineseCounting")) == number


def test_a_link_keeps_its_address_in_a_paragraph_and_in_a_cell(shop):
    document = docx.Document()
    field = (
        f'<w:fldSimple {W} w:instr=\'HYPERLINK "https://example.com/a?b=c==" \\o "提示"\'>'
        "<w:r><w:t>这里</w:t></w:r></w:fldSimple>"
    )
    document.add_heading("怎么开发票？")
    document.add_paragraph("请打开")._p.append(parse_xml(field))
    document.add_heading("入口")
    name, link = document.add_table(1, 2).rows[0].cells
    name.text = "怎么订团餐？"
    link.paragraphs[0]._p.append(parse_xml(field))
    assert drafts(shop, "a.docx", saved(document)) == {
        "怎么开发票？": "请打开这里（https://example.com/a?b=c==）",
        "怎么订团餐？": "这里（https://example.com/a?b=c==）",
    }
    assert markup.sentences("请打开https://example.com/a?b=1。好") == [
        "请打开https://example.com/a?b=1。",
        "好",
    ]


def test_a_table_inside_a_cell_is_that_cells_text(shop):
    document = docx.Document()
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["菜名", "价格", "牛肉面", "", "拌面", "12元"], strict=True):
        cell.text = text
    for cell, text in zip(
        table.cell(1, 1).add_table(2, 2)._cells, ["小碗", "15元", "大碗", "19元"], strict=True
    ):
        cell.text = text
    assert drafts(shop, "a.docx", saved(document)) == {
        "牛肉面": "牛肉面，价格：小碗 15元；大碗 19元。",
        "拌面": "拌面，价格：12元。",
    }


def test_bold_type_and_typed_numbers_make_headings(shop):
    document = docx.Document()
    for text in [
        "*常见问题",
        "*配送范围",
        "三公里以内。",
        "*可以开发票吗？",
        "*可以。",
        "二、营业时间",
        "十点开门。",
    ]:
        document.add_paragraph().add_run(text.lstrip("*")).bold = text.startswith("*")
    assert drafts(shop, "a.docx", saved(document)) == {
        "配送范围": "三公里以内。",
        "可以开发票吗？": "可以。",
        "营业时间": "十点开门。",
    }


def test_a_web_page_is_read_without_what_is_struck_or_hidden():
    page = (
        '<p>盖饭<del>25</del><span style="text-decoration: line-through">24</span>22元<b hidden>成本</b></p>'
    )
    assert readers.read("a.html", page.encode()).text == "盖饭22元"


def test_a_note_hides_comments_of_any_length_and_keeps_emoji_in_tags():
    text = (
        f"盖饭~~25~~22元。\n\n%%\n进价{'很低。' * 5000}\n%%\n\n`%%` #招牌🔥必点 #🌶️辣菜\n\n%% 没写完\n\n进价"
    )
    document = Document(path="a.md", text=text)
    assert [passage.text for passage in parse(document).passages] == ["盖饭22元。\n\n`%%` #招牌🔥必点 #🌶️辣菜"]
    assert document.tags == ["招牌🔥必点", "🌶️辣菜"]


def test_a_style_sheet_hides_and_strikes_too_and_a_footnotes_mark_is_no_digit():
    page = '<style>.a{display:none} .b{text-decoration:line-through}</style><p><i class="b">25</i>20<sup>1</sup><i class="a">底价</i>'
    assert readers.read("a.html", page.encode()).text == "20¹"


def test_a_list_that_starts_again_under_a_numbered_heading_is_no_heading(shop):
    document = docx.Document()
    for text in ["三、配送", "三公里。", "四、禁止事项", "一、不得抽烟", "二、不得留指甲", "违者罚款。"]:
        document.add_paragraph(text)
    assert drafts(shop, "a.docx", saved(document)) == {
        "配送": "三公里。",
        "禁止事项": "一、不得抽烟\n二、不得留指甲\n违者罚款。",
    }
