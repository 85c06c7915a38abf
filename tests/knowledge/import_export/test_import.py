import json
from datetime import date
from io import BytesIO, StringIO

import pytest
import xlwt
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from openpyxl import Workbook, load_workbook
from openpyxl.styles import PatternFill

from knowledge.import_export import article_files, uploads
from knowledge.models import Article, Category, Import, Job
from knowledge.tasks import run_job, sweep
from knowledge.tenants.exceptions import UserError
from tests.server import eventually

HOURS = {"key": "hours", "title": "营业时间", "content": "十点关门"}
REFUND = {"key": "refund", "title": "退款", "content": "请在订单页申请"}


@pytest.fixture
def load(shop, tmp_path):
    def run(content, *flags, name="articles.jsonl", merchant="harbour"):
        if isinstance(content, list):
            content = "\n".join(json.dumps(row, ensure_ascii=False) for row in content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command(
            "import", tmp_path / name, "--merchant", merchant, "--json", *flags, stdout=(output := StringIO())
        )
        counts = json.loads(output.getvalue())
        return {name: count for name, count in counts.items() if count and name not in ("dry_run", "rows")}

    return run


def articles(shop):
    return [(article.title, article.synonyms, article.content) for article in shop.rows(Article)]


def workbook(*sheets, change=lambda sheet: None):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets:
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(data := BytesIO())
    return data.getvalue()


def test_ordinary_rows_apply_and_high_risk_ones_wait_as_one_set(shop, load):
    rows = [HOURS, REFUND, {"title": "过敏", "content": "请先问店员"}]
    assert load(rows) == {"created": 1, "waiting": 2}
    assert load(rows) == {"unchanged": 1, "waiting": 2}
    assert [change_set.size for change_set in shop.waiting()] == [2]
    assert load(rows, "--approve") == {"unchanged": 1, "created": 2}
    assert shop.waiting() == []
    assert shop.rows(Article, key="refund")[0].approved_by


def test_a_dry_run_changes_nothing(shop, load):
    assert load([HOURS | {"category": "新分类"}], "--dry-run") == {"created": 1}
    assert shop.rows(Article) == shop.rows(Category, name="新分类") == []


def test_rows_without_keys_update_by_title(shop, load):
    shop.article("营业时间", "九点关门", synonyms=["几点关门"])
    assert load([{"title": "营业时间", "content": "十点关门"}]) == {"updated": 1}
    assert shop.rows(Article)[0].synonyms == ["几点关门"]


@pytest.mark.parametrize(
    ("second", "cause"),
    [("{", "JSON"), ("5", "JSON"), ('{"title": "问"}', "回答"), (json.dumps(HOURS), "第 1 行")],
)
def test_a_file_with_an_error_names_the_row_and_changes_nothing(shop, load, second, cause):
    with pytest.raises(CommandError, match=f"第 3 行.*{cause}"):
        load(f"{json.dumps(HOURS)}\n\n{second}")
    assert shop.rows(Article) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_json_lines_as_windows_saves_them(shop, load, encoding):
    load((json.dumps(HOURS, ensure_ascii=False) + "\r\n\r\n").encode(encoding))
    assert shop.rows(Article)[0].content == "十点关门"


def test_a_named_encoding_is_used_for_text_and_ignored_for_a_workbook(shop, load):
    load(json.dumps(HOURS, ensure_ascii=False).encode("utf-16-le"), "--encoding", "utf-16-le")
    workbook = Workbook()
    workbook.active.append(["问题", "答案"])
    workbook.active.append(["发票", "可以开"])
    workbook.save(saved := BytesIO())
    load(saved.getvalue(), "--encoding", "gbk", name="a.xlsx")
    assert [article.content for article in shop.rows(Article)] == ["十点关门", "可以开"]
    with pytest.raises(CommandError, match="klingon"):
        load([HOURS], "--encoding", "klingon")


@pytest.mark.parametrize(
    "content",
    [
        "问题,答案\n辣吗,微辣".encode("gbk"),
        "问题,答案\r\n辣吗,微辣".encode("utf-8-sig"),
        "问题\t答案\r\n辣吗\t微辣".encode("utf-16"),
        "问题;答案\n\n;\n辣吗;微辣\n",
        "sep=|\n问题|答案\n辣吗|微辣",
        "本店问答, 2027年版\n\n序号,標準問（必填）,回答\n1, 辣吗 ,微辣",
        "question,answer\n辣吗,微辣",
        "辣吗,微辣",
        "问题,答案\n辣吗\0,微辣",
        "辣吗\t微辣",
        '[{"title": "辣吗", "content": "微辣"}]',
        workbook(("Sheet1", [["本店问答"], [], [None, "问题", "答案"], [None, "辣吗", "微辣"]])),
    ],
    ids=range(12),
)
def test_a_file_as_people_save_it_gives_the_same_article(shop, load, content):
    assert load(content, name="问答.csv") == {"created": 1}
    assert articles(shop) == [("辣吗", [], "微辣")]
    assert load(content, name="问答.csv") == {"unchanged": 1}


def test_big5_yes_no_answers_and_switched_off_rows(shop, load):
    load("問題,答案,是否啟用,有效期\n能刷卡嗎,可以,是,\n能帶寵物嗎,可以,否,".encode("big5"), name="a.csv")
    assert [(a.title, a.status) for a in shop.rows(Article)] == [
        ("能刷卡嗎", "published"),
        ("能帶寵物嗎", "archived"),
    ]


def test_a_line_break_or_comma_in_a_cell_stays(shop, load):
    load('问题,答案\n几点,"午市11点\r\n晚市17点"\n辣度,"微辣,中辣"', name="a.csv")
    assert [content for _, _, content in articles(shop)] == ["午市11点\n晚市17点", "微辣,中辣"]


def test_a_merchants_own_columns(shop, load):
    load(
        '类目,标准问,相似问,相似问2,答案,标签,生效时间,失效时间,状态\n活动,满减,"甲甲|乙乙；丙丙、丁丁\n戊戊",己己,有,"a,b",2027年1月31日,2027/2/1,停用',
        name="a.csv",
    )
    [stored] = shop.call("GET", "articles").json()["results"]
    assert stored["synonyms"] == ["甲甲", "乙乙", "丙丙", "丁丁", "戊戊", "己己"]
    assert (stored["category"], stored["tags"], stored["status"]) == ("活动", ["a", "b"], "archived")
    assert (stored["valid_from"][:13], stored["valid_until"][:13]) == ("2027-01-31T05", "2027-02-02T05")


@pytest.mark.parametrize(
    "content",
    [
        ' 分段标题（选填）,分段内容（必填，问题答案）,问题（选填，单元格内一行一个）\n,\ufeff十点,"几点关门\n几点打烊"',
        "Section title (optional),Section content (required),Question (optional)\n几点关门,十点,几点打烊",
        "\ufeffq,a,indexes\n几点关门,十点,几点关门,十点,几点打烊",
        "问题,答案\n几点关门,十点\n几点打烊,十点",
        workbook(
            ("Sheet1", [["问题", "答案"], ["几点关门", "十点"], ["几点打烊"]]),
            change=lambda s: s.merge_cells("B2:B3"),
        ),
    ],
    ids=["maxkb", "maxkb-english", "fastgpt", "dify", "merged-cells"],
)
def test_other_layouts_give_one_article_with_both_phrasings(shop, load, content):
    load(content, name="a.csv")
    assert articles(shop) == [("几点关门", ["几点打烊"], "十点")]


def test_sheets_are_categories_and_cells_keep_their_meaning(shop, load):
    header = ["章节标题", "章节内容", "问题", "失效时间"]
    sheets = ("说明", [["填写", "说明"]]), ("价格与分量", [header, ["起送", 30, None, date(2040, 1, 31)]])
    load(
        workbook(*sheets, change=lambda s: setattr(s["XFD50000"], "fill", PatternFill("solid", "FFFF00"))),
        name="a.xlsx",
    )
    [stored] = shop.call("GET", "articles").json()["results"]
    assert (stored["category"], stored["content"], stored["valid_until"][:10]) == (
        "价格与分量",
        "30",
        "2040-02-01",
    )


def test_an_old_xls_file(shop, load):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, column, text in [(0, 0, "问题"), (0, 1, "答案"), (1, 0, "几点关门"), (2, 0, "几点打烊")]:
        sheet.write(row, column, text)
    sheet.write_merge(1, 2, 1, 1, "十点")
    book.save(data := BytesIO())
    load(data.getvalue(), name="a.xls")
    assert articles(shop) == [("几点关门", ["几点打烊"], "十点")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("问题,答案\n辣吗,微辣\n辣度,微辣,中辣", "第 3 行.*逗号"),
        ('问题,答案\n辣吗,"微辣\n几点,十点', "第 2 行.*引号"),
        ("问题,答案\n辣吗,", "第 2 行.*回答"),
        ("问题,答案\n辣吗,微辣\n辣吗,中辣", "第 3 行.*第 2 行"),
        ("问题,答案,失效时间\n辣吗,微辣,01/02/2027", "第 2 行.*01/02/2027"),
        ("甲,乙,丙\n1,2,3", "--columns"),
        ("问题,答案", "没有问答"),
        (b"", "没有问答"),
        (b"%PDF-1.7", "读不了"),
        (b"PK\x03\x04broken", "损坏"),
        (b"a" * (20 * 1024 * 1024 + 1), "20 MB"),
        ("问题,答案\n" + "a,b\n" * 50_100, "50,000"),
        (workbook(("Sheet1", [["问题", "答案"]]), change=lambda s: s.cell(50_000, 16_384, "x")), "XFD50000"),
    ],
    ids=range(13),
)
def test_a_bad_file_names_the_cause(shop, load, content, cause):
    with pytest.raises(CommandError, match=cause):
        load(content, name="a.csv")
    assert shop.rows(Article) == []


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx", "markdown"])
def test_an_export_imports_back_unchanged_here_and_whole_elsewhere(shop, rival, tmp_path, kind):
    shop.article(
        "=1+1", "=SUM(A1)\n---\n'=2", key="007", synonyms=["虾、蟹|贝"], tags=["no", "a,b"], boundary="'-1"
    )
    shop.article(
        "../同名", "@一样", category="做法", parent_category="菜品与口味", topics=[], on_match="ticket"
    )
    shop.article(
        "../同名",
        "@一样",
        status="draft",
        valid_until="2040-01-01T00:00:07.5+00:00",
        topics=["hours"],
        shops=["main"],
    )
    path = tmp_path / f"out.{kind}"
    call_command("export", "--merchant", "harbour", "--format", kind, "-o", path)

    def run(*arguments):
        call_command(*arguments, stdout=(output := StringIO()))
        return output.getvalue()

    assert "0 created, 0 updated, 3 unchanged" in run("import", path, "--merchant", "harbour")
    run("import", path, "--merchant", "rival")
    assert sorted(run("export", "--merchant", "rival").splitlines()) == sorted(
        run("export", "--merchant", "harbour").splitlines()
    )
    if kind == "xlsx":
        assert "f" not in {cell.data_type for row in load_workbook(path).active for cell in row}
    if kind == "csv":
        assert ",'=1+1," in path.read_text("utf-8-sig")


def test_a_damaged_archive_is_refused_wherever_the_damage_is():
    refused = 0
    for whole in (
        workbook(("Sheet1", [["问题", "答案"], ["辣吗", "微辣"]])),
        article_files.pack({"a.md": b"a"}),
    ):
        for position in range(4, len(whole), 23):
            try:
                article_files.read("a", whole[:position] + whole[position + 1 :])
            except UserError:
                refused += 1
    assert refused > 100


def upload(browser, text):
    return browser.post("/admin/moving/", {"file": SimpleUploadedFile("问答.csv", text.encode())}).url


def test_the_admin_previews_maps_imports_and_undoes(shop):
    kept, browser = shop.article("辣吗", "不辣"), shop.browser()
    url = upload(browser, "号,客人说,我们说\n1,辣吗,微辣\n2,几点,十点\n3,能退款吗,能\n4,停车,门口")
    assert "看不出哪一列" in browser.get(url).text
    page = browser.post(
        url, {"step": "map", "column": ["", "question", "content"], "has_header": "on"}, follow=True
    )
    assert [row["fate"] for row in page.context["rows"]] == ["updated", "created", "waiting", "created"]
    assert articles(shop) == [("辣吗", [], "不辣")]
    browser.post(url, {"step": "confirm"})
    assert (shop.fresh(kept).content, len(shop.rows(Article)), len(shop.waiting())) == ("微辣", 3, 1)
    assert browser.post(url, {"step": "confirm"}).status_code == 409

    shop.patch(shop.rows(Article, title="停车")[0], content="后院")
    assert "保持不变：停车" in browser.post(url, {"step": "undo"}, follow=True).text
    assert [(a.content, a.status) for a in shop.rows(Article)] == [
        ("不辣", "published"),
        ("十点", "archived"),
        ("后院", "published"),
    ]
    assert shop.waiting() == []


@pytest.mark.django_db(transaction=True)
def test_a_large_import_runs_in_the_worker_with_progress_and_survives_a_lost_task(shop, monkeypatch):
    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
    monkeypatch.setattr(run_job, "delay", run_job)
    browser = shop.browser("editor")
    url = upload(browser, "问题,答案\n" + "".join(f"q{n},a{n}\n" for n in range(250)))
    assert "正在检查" in browser.get(url).text
    sweep()
    browser.post(url, {"step": "confirm"})
    counts_of = uploads.counts_of

    def finish_once_the_page_shows_the_progress(*arguments):
        eventually(lambda: Job.objects.filter(percent=100, state="running").exists())
        return counts_of(*arguments)

    monkeypatch.setattr(uploads, "counts_of", finish_once_the_page_shows_the_progress)
    sweep(), sweep()
    assert (len(shop.rows(Article)), shop.rows(Import)[0].stage) == (250, "done")
