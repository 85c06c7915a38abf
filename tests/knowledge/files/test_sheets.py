"""A sheet is read as it is shown, by every importer."""

import io
import zipfile

import pytest
import xlwt
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from drafts.intake import files as draft_files
from knowledge.chains import shop_sheets
from knowledge.files import readers, spreadsheets
from knowledge.files.grids import left_out_of
from knowledge.import_export import article_files
from knowledge.menu.readers import read_file
from knowledge.tenants.exceptions import UserError
from knowledge.text import markup

pytestmark = pytest.mark.usefixtures("in_english")


def xlsx(rows, change=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def cells(data):
    return [row.cells for grid in spreadsheets.from_file(data) for row in grid.rows]


def notes(data):
    return " ".join(left_out_of(spreadsheets.from_file(data)))


def answers(data):
    return {row.fields["title"]: row.fields["content"] for row in article_files.read("a", data).rows}


def test_what_is_hidden_is_left_out_and_named():
    def hide(sheet):
        sheet.row_dimensions[2].hidden = True
        sheet.row_dimensions.group(4, 5, hidden=True)
        sheet.column_dimensions.group("B", "C", hidden=True)
        costs = sheet.parent.create_sheet("成本")
        costs.append(["进价", 9])
        costs.sheet_state = "veryHidden"

    data = xlsx([[f"{column}{row}" for column in "ABCD"] for row in range(1, 7)], hide)
    assert cells(data) == [[f"A{row}", "", "", f"D{row}"] for row in (1, 3, 6)]
    assert (
        notes(data) == "Sheet: Hidden columns: B、C. Sheet: Hidden rows: 2、4、5. The sheet “成本” is hidden."
    )


def test_every_importer_leaves_out_a_hidden_row_and_says_so():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    headers = {
        lambda data: article_files.read("a.xlsx", data): ["问题", "答案"],
        lambda data: draft_files.read("a.xlsx", data): ["标题", "内容"],
        lambda data: read_file("a.xlsx", data): ["菜品", "价格"],
        shop_sheets.read: ["门店编号", "门店名称"],
    }
    for read, header in headers.items():
        found = read(xlsx([header, ["shown", "18"], ["secret", "9"]], hide))
        assert (len(found.rows), found.left_out) == (1, ["Sheet: Hidden rows: 3."])
    document = readers.read("a.xlsx", xlsx([["菜品", "价格"], ["shown", "18"], ["secret", "9"]], hide))
    assert "shown" in document.text and "secret" not in document.text and document.left_out


def test_struck_text_and_pictures_are_never_an_answer():
    def strike(sheet):
        sheet["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "25"), "22元")
        sheet["B3"].font = Font(strike=True)

    rows = [
        ["问题", "答案"],
        ["盖饭", ""],
        ["可乐", "免费"],
        ["图", '=_xlfn.DISPIMG("ID_1",1)'],
        ["坏", "#REF!"],
    ]
    data = xlsx(rows, strike)
    assert answers(data) == {"盖饭": "22元"}
    assert "Pictures in cells: row 4, column B" in notes(data) and "error" in notes(data)
    assert answers('问题,答案\n图,"=DISPIMG(""ID_1"",1)"\n饭,有'.encode()) == {"饭": "有"}


def test_a_link_gives_its_address_in_the_answer_but_not_in_the_title():
    def link(sheet):
        sheet["A2"].hyperlink = sheet["B2"].hyperlink = "https://example.com/a"
        sheet["B5"].hyperlink = "file:///C:/secret.xlsx"

    rows = [
        ["问题", "答案", "备用"],
        ["发票", "点这里"],
        ["团餐", '=HYPERLINK("https://example.com/b?x=1,2","预订表")'],
        ["会员", '=HYPERLINK("https://example.com/"&C4,"入会")', "vip"],
        ["附件", "见附件"],
    ]
    assert answers(xlsx(rows, link)) == {
        "发票": "点这里（https://example.com/a）",
        "团餐": "预订表（https://example.com/b?x=1,2）",
        "会员": "入会（https://example.com/vip）",
        "附件": "见附件",
    }


def test_a_date_is_shown_in_an_answer_and_whole_in_a_date_column():
    def as_dates(sheet):
        sheet["B2"].number_format = sheet["C2"].number_format = 'm"月"d"日"'

    [row] = article_files.read(
        "a", xlsx([["问题", "答案", "失效时间"], ["放假", 46422, 46422]], as_dates)
    ).rows
    assert (row.fields["content"], row.fields["valid_until"]) == ("2月4日", "2027-02-04")


def test_an_old_binary_workbook_is_read_the_same_way():
    book = xlwt.Workbook("utf-8")
    sheet = book.add_sheet("表")
    sheet.write(0, 0, 68, xlwt.easyxf(num_format_str='0"元/斤"'))
    sheet.write(0, 1, "成本")
    sheet.write_rich_text(1, 0, [("25", xlwt.easyfont("struck_out on")), ("22元", xlwt.easyfont(""))])
    sheet.write(2, 0, "隐藏")
    sheet.row(2).hidden = sheet.col(1).hidden = True
    book.save(file := io.BytesIO())
    assert cells(file.getvalue()) == [["68元/斤", ""], ["22元", ""]]


def test_an_opendocument_workbook_is_read_the_same_way():
    def row(text, attributes=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row {attributes}>{cell}</table:table-row>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    rows = row('<text:span text:style-name="T1">25</text:span>22元') + row(
        "成本", 'table:visibility="collapse"'
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:automatic-styles><style:style style:name="T1">'
            '<style:text-properties style:text-line-through-type="single"/></style:style></office:automatic-styles>'
            f'<office:body><office:spreadsheet><table:table table:name="表">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert cells(file.getvalue()) == [["22元"]]


def test_a_table_copied_with_its_code_fence_is_read_without_it():
    rows = spreadsheets.from_text("```csv\n问题,答案\n饭,有\n```\n").rows
    assert rows == [(2, ["问题", "答案"]), (3, ["饭", "有"])]


def test_rows_with_only_a_serial_number_are_empty():
    assert answers(xlsx([["序号", "问题", "答案"], [1, "饭", "有"], [2], [3]])) == {"饭": "有"}


@pytest.mark.parametrize(
    ("rows", "first_line"),
    [
        ([["回锅肉", "28元"], ["地三鲜", "18元"]], "回锅肉，28元"),
        ([["回锅肉", 28], ["地三鲜", 18]], "回锅肉，28"),
        ([["回锅肉", "微辣"], ["地三鲜", "微辣"]], "回锅肉，微辣"),
        ([["菜", "多少钱"], ["地三鲜", 18]], "菜：地三鲜，多少钱：18"),
        ([["品名", "500ml"], ["奶茶", 18]], "品名：奶茶，500ml：18"),
    ],
)
def test_a_first_row_of_data_is_no_header(rows, first_line):
    assert markup.plain(readers.read("a.xlsx", xlsx(rows)).text).split("\n")[1] == first_line


def test_a_word_file_is_sent_to_the_documents():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("word/document.xml", "")
    with pytest.raises(UserError, match="Word"):
        article_files.read("a.docx", file.getvalue())
