"""A PDF is read in the order in which a person reads it."""

import io
from importlib.util import find_spec

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from knowledge.files import readers
from knowledge.models import Document

pytestmark = pytest.mark.usefixtures("in_english")
LEFT = ["问：可以开发票吗？", "答：可以。", "问：能加饭吗？", "答：加2元。"]
RIGHT = ["问：能到付吗？", "答：不能。", "问：有清真餐吗？", "答：没有。"]


def pdf(*pages, draw=lambda canvas: None):
    """Each page is a list of texts, each after its place. They are drawn in that order."""
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(file := io.BytesIO())
    for page in pages:
        canvas.setFont("STSong-Light", 12)
        for x, y, text in page:
            canvas.drawString(x, y, text)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def column(x, texts):
    return [(x, 700 - 20 * row, text) for row, text in enumerate(texts)]


def lines(data):
    return readers.read("a.pdf", data).text.replace("\f", "").splitlines()


@pytest.mark.parametrize("order", [list, lambda page: sorted(page, key=lambda text: -text[1]), reversed])
def test_columns_are_read_one_after_another_however_they_are_drawn(order):
    page = [(130, 730, "巷口小炒外卖顾客最常问的问题和解答"), *column(60, LEFT), *column(300, RIGHT)]
    assert lines(pdf(order(page))) == ["巷口小炒外卖顾客最常问的问题和解答", *LEFT, *RIGHT]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (["牛肉面", "葱油拌面", "小馄饨"], ["18元", "12元", "10元"]),
        (
            ["周末可以开发票给公司吗？", "米饭不够能不能再加一份？"],
            ["可以，下单时填好公司抬头。", "可以，每份另外加收两块钱。"],
        ),
    ],
)
def test_a_table_is_read_row_by_row(left, right):
    rows = [" ".join(cells) for cells in zip(left, right, strict=True)]
    assert lines(pdf(column(60, left) + column(300, right))) == rows


def test_two_lists_of_dishes_side_by_side_keep_their_own_prices():
    page = [*column(60, ["牛肉面", "拌面"]), *column(160, ["18元", "12元"])]
    page += [*column(300, ["卤蛋", "豆干"]), *column(400, ["2元", "3元"])]
    assert lines(pdf(page)) == ["牛肉面 18元", "拌面 12元", "卤蛋 2元", "豆干 3元"]


def test_headers_footers_and_page_numbers_go_and_a_sentence_runs_over_the_page():
    bodies = [
        ["米饭蒸好以后放进保温桶，每一桶都要贴上时间，存放超过"],
        ["四小时的倒掉。", "炸油两天一换。"],
        ["冰柜要上锁。"],
    ]
    pages = [
        [(60, 810, "后厨手册"), *column(60, body), (60, 30, "请勿外传"), (500, 30, f"- {number} -")]
        for number, body in enumerate(bodies, 1)
    ]
    assert lines(pdf(*pages)) == [f"{bodies[0][0]}四小时的倒掉。", "炸油两天一换。", "冰柜要上锁。"]
    assert "后厨手册" in readers.read("a.pdf", pdf(*pages)).left_out[0]


def test_struck_text_and_a_watermark_are_left_out_but_underlined_text_stays():
    def draw(canvas):
        canvas.line(84, 704, 95, 704)
        canvas.line(96, 698, 120, 698)
        canvas.rotate(45)
        canvas.drawString(500, 100, "内部资料")

    reading = readers.read("a.pdf", pdf([(60, 700, "盖饭2522元")], draw=draw))
    assert reading.text == "盖饭22元\n"
    assert reading.left_out == ["Text that is struck through: “25”.", "Watermarks: “内部资料”."]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the `ocr` extra")
def test_a_scan_and_a_photo_are_read_and_marked(shop):
    picture = (
        pypdfium2.PdfDocument(pdf(column(60, ["春节放假通知", "初八恢复营业"])))[0].render(scale=2).to_pil()
    )
    scan = pdf([], draw=lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 595, 842))
    picture.crop((600, 600, 900, 900)).save(blank := io.BytesIO(), "PNG")

    photo = io.BytesIO()
    picture.rotate(90, expand=True).save(photo, "JPEG")  # Taken with the phone on its side.
    report = shop.documents({"a.pdf": scan, "b.jpg": photo.getvalue(), "c.png": blank.getvalue()})
    assert (report.scanned_pages, report.skipped, report.failed) == ({"a.pdf": [1], "b.jpg": [1]}, 1, {})
    with shop.inside():
        for document in Document.objects.all():
            assert document.text == "春节放假通知\n初八恢复营业\n"
            assert document.passages.get().location == "page 1, recognised in a scan"


def test_a_blank_cell_moves_no_price_to_another_size():
    page = [
        *column(60, ["菜品", "牛肉面", "臊子面"]),
        *column(200, ["小碗", "15元"]),
        *column(340, ["大碗", "22元", "19元"]),
    ]
    assert lines(pdf(page)) == ["牛肉面 小碗：15元 大碗：22元", "臊子面 大碗：19元"]
