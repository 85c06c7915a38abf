import io
import json
import zipfile
from datetime import timedelta
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from knowledge.documents import actions, links
from knowledge.documents.chunker import LONGEST
from knowledge.documents.parser import parse
from knowledge.files import sources
from knowledge.models import Collection, Document, Job, Link, Passage
from knowledge.tenants.exceptions import UserError
from tests import files

NOTE = """---
aliases: [冷柜, 冰箱]
tags: 设备, 后厨
---
# 冰柜

每天记录温度。 #每日检查 %%别告诉新人%%

## 报警

> [!warning] 先别断电
> 断电会丢记录。

见[[复位#步骤|复位方法]]、[保修](../合同/保修%20单.md)和[[营业时间]]。 ^alarm

```sh
# 不是标题 [[不是链接]] #不是标签
```
"""


def passages_of(text, path="a.md"):
    return parse(Document(path=path, text=text)).passages


def ingest(shop, path, *flags):
    call_command(
        "ingest", path, "--merchant=harbour", "--json", *flags, stdout=(out := StringIO()), stderr=StringIO()
    )
    return {name: value for name, value in json.loads(out.getvalue()).items() if value}


def write(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def upload(shop, name, data):
    headers = {"Authorization": f"Bearer {shop.keys['manage']}", "Accept-Language": "en"}
    return Client().post("/api/v1/documents", {"file": SimpleUploadedFile(name, data)}, headers=headers)


def test_a_note_is_read_as_obsidian_shows_it():
    parsed = parse(Document(path="设备/冰柜.md", text=NOTE))
    document, (daily, alarm) = parsed.document, parsed.passages
    assert (document.title, document.aliases) == ("冰柜", ["冷柜", "冰箱"])
    assert document.tags == ["设备", "后厨", "每日检查"]
    assert (daily.text, daily.first_line, daily.last_line) == ("每天记录温度。 #每日检查", 7, 7)
    assert (alarm.breadcrumb, alarm.first_line, alarm.last_line) == (["冰柜", "报警"], 11, 18)
    assert alarm.block_ids == ["alarm"]
    assert [(link.name, link.anchor, link.label) for link in parsed.links] == [
        ("复位", "步骤", "复位方法"),
        ("营业时间", "", "营业时间"),
        ("../合同/保修 单", "", "保修"),
    ]


def test_code_callouts_and_rows_stay_whole_while_prose_is_cut_at_sentences():
    code, callout = (
        "```\n" + "重启路由器\n\n" * 120 + "```",
        "> [!note]\n" + "\n".join(["> 很长的提醒。"] * 90),
    )
    header, rows = "| 菜 | 价 |\n|---|---|\n", [f"| 招牌菜{n} | {n}元 |" for n in range(80)]
    texts = [
        p.text
        for p in passages_of("\n\n".join([code, callout, header + "\n".join(rows), "这是一句话。" * 200]))
    ]
    assert texts[:2] == [code, callout]
    tables = [text for text in texts if "招牌菜" in text]
    assert len(tables) > 1 and all(text.startswith(header) for text in tables)
    assert [line for text in tables for line in text.split("\n") if "招牌菜" in line] == rows
    assert all(len(text) <= LONGEST and text.endswith("。") for text in texts[-2:])


PIECES = [
    "# ",
    "- ",
    "> ",
    "```",
    "\n",
    "\n\n",
    "|",
    "|-|",
    "[[",
    "]]",
    "[",
    "](",
    ")",
    "%%",
    "---\n",
    "^a",
    "#",
    " ",
    "虾",
    "。",
]


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(PIECES) | st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=60
    ).map("".join)
)
def test_any_markdown_gives_passages_in_order_and_within_its_lines(text):
    spans = [line for p in passages_of(text) for line in (p.first_line, p.last_line)]
    assert spans == sorted(spans) and all(1 <= line <= text.count("\n") + 1 for line in spans)


@pytest.mark.parametrize(
    ("name", "data", "breadcrumb", "text", "page"),
    [
        (
            "手册.pdf",
            files.pdf("欢迎入职", "二、退款\n漏送先补发。"),
            ["手册", "二、退款"],
            "漏送先补发。",
            2,
        ),
        (
            "手册.docx",
            files.word((1, "售后"), (2, "退款"), "漏送先补发。"),
            ["手册", "售后", "退款"],
            "漏送先补发。",
            None,
        ),
        ("表.docx", files.word([["菜", "价"], ["花甲|辣", "28"]]), ["表"], r"| 花甲\|辣 | 28 |", None),
        (
            "菜单.xlsx",
            files.workbook("夜宵", [["价目表"], ["菜", "价"], ["花甲", 28]]),
            ["菜单", "夜宵"],
            "| 花甲 | 28 |",
            None,
        ),
        ("菜单.CSV", "菜;价\r\n花甲;28".encode("gbk"), ["菜单"], "| 花甲 | 28 |", None),
        ("须知.txt", "    漏送先补发。\r\n".encode("utf-16"), ["须知"], "漏送先补发。", None),
        (
            "页.html",
            "<h1>售后</h1><script>坏</script><p>漏送先补发。".encode("gbk"),
            ["售后"],
            "漏送先补发。",
            None,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_each_format_keeps_its_text_and_place(shop, name, data, breadcrumb, text, page):
    assert shop.documents({name: data}).added == 1
    last = shop.rows(Passage)[-1]
    assert (last.breadcrumb, last.page) == (breadcrumb, page)
    assert last.text.endswith(text) and "坏" not in last.text


def test_unreadable_files_are_named_and_the_rest_go_on(shop, tmp_path):
    bad = {
        "扫描.pdf": files.pdf(""),
        "加密.pdf": files.pdf("机密", password="x"),
        "坏.docx": files.word("正文")[:300],
        "坏.xlsx": b"PK\x03\x04junk",
        "旧.doc": b"\xd0\xcf\x11\xe0",
        "里层.zip": files.zipped({"a.md": "a"}),
        "深.html": "<div>" * 200 + "<b><i>" * 900,
    }
    folder = write(tmp_path, bad | {"好.md": "好的", "图.png": b"\x89PNG", ".obsidian/x.md": "设置"})
    for counted in ("added", "unchanged"):
        report = ingest(shop, folder)
        failed = report.pop("failed")
        assert failed.keys() >= bad.keys() - {"深.html"} and "扫描" in failed["扫描.pdf"]
        assert report == {counted: 1 + ("深.html" not in failed), "skipped": 1}
    with pytest.raises(CommandError, match="扫描"):
        ingest(shop, folder / "扫描.pdf")


def test_a_second_sync_skips_moves_and_removes_and_writes_nothing(shop, tmp_path):
    vault = write(tmp_path, {"甲.md": "见[[乙]]", "乙.md": "乙的内容", "丙.md": "丙", "丁.md": "丁"})
    assert ingest(shop, vault) == {"added": 4}
    before = {document.path: document.pk for document in shop.rows(Document)}
    write(vault, {"新/乙.md": "乙的内容", "丁.md": "改了"})
    (vault / "乙.md").unlink(), (vault / "丙.md").unlink()
    state = {path: path.stat().st_mtime_ns for path in vault.rglob("*")}
    assert ingest(shop, vault) == {"unchanged": 1, "moved": 1, "updated": 1, "removed": 1}
    assert {d.path: d.pk for d in shop.rows(Document)} == {
        "甲.md": before["甲.md"],
        "新/乙.md": before["乙.md"],
        "丁.md": before["丁.md"],
    }
    assert shop.rows(Link)[0].target_id == before["乙.md"]
    assert sorted(p.text for p in shop.rows(Passage)) == ["乙的内容", "改了", "见[[乙]]"]
    assert state == {path: path.stat().st_mtime_ns for path in vault.rglob("*")}


def test_an_archive_empties_no_collection_but_its_own_and_a_broken_file_wipes_no_text(shop, tmp_path):
    ingest(shop, write(tmp_path / "docs", {"a.md": "甲", "b.docx": files.word("乙")}))
    write(tmp_path, {"docs.zip": files.zipped({"c.md": "丙"}), "docs/b.docx": b"junk"})
    assert ingest(shop, tmp_path / "docs")["failed"].keys() == {"b.docx"}
    for flags in ([], ["--collection=docs"]):
        assert ingest(shop, tmp_path / "docs.zip", *flags) == {"added": 1}
    assert [passage.text for passage in shop.rows(Passage)] == ["甲", "乙", "丙", "丙"]


def test_tracked_changes_are_read_and_scanned_pages_named(shop):
    packed = zipfile.ZipFile(io.BytesIO(files.word("配送费为X元")))
    parts = {name: packed.read(name) for name in packed.namelist()}
    change = b"</w:t></w:r><w:del><w:r><w:delText>3</w:delText></w:r></w:del><w:ins><w:r><w:t>5</w:t></w:r></w:ins><w:r><w:t>"
    parts["word/document.xml"] = parts["word/document.xml"].replace("为X".encode(), "为".encode() + change)
    report = shop.documents({"a.docx": files.zipped(parts), "b.pdf": files.pdf("第一页", "")})
    assert [passage.text for passage in shop.rows(Passage)] == ["配送费为5元", "第一页"]
    assert report.added == 2 and report.failed["b.pdf"].endswith("2")


def test_two_folders_of_one_name_do_not_empty_each_other(shop, tmp_path):
    for parent in "ab":
        assert ingest(shop, write(tmp_path / parent / "笔记", {f"{parent}.md": parent})) == {"added": 1}
    assert [collection.name for collection in shop.rows(Collection)] == ["笔记", "笔记 (2)"]


def test_links_lead_to_headings_files_and_articles_and_show_as_backlinks(shop):
    reset = "# 复位\n\n先看说明。\n\n## 步骤\n\n长按三秒，再看[[冷柜#^alarm]]。"
    shop.documents({"设备/冰柜.md": NOTE, "别处/复位.md": reset, "合同/保修 单.md": "两年"})
    article, (fridge, reset, warranty) = shop.article("营业时间"), shop.rows(Document)
    with shop.inside():
        assert [link.address for link in links.outgoing(fridge.links.all())] == [
            f"/admin/documents/{reset.pk}/?from=2&to=2#passage-2",
            f"/admin/answers/{article.pk}/",
            f"/admin/documents/{warranty.pk}/",
        ]
        assert links.outgoing(reset.links.all())[0].address.endswith(f"/{fridge.pk}/?from=2&to=2#passage-2")
    for page in (f"answers/{article.pk}", f"documents/{warranty.pk}"):
        assert f"/admin/documents/{fridge.pk}/?from=2" in shop.browser().get(f"/admin/{page}/").text


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "资料.zip",
            files.zipped(
                {"资料/售后/退款.md": "规则", "资料/a.md": "", "__MACOSX/._a.md": ""}, files.WindowsName
            ),
        ),
        ("资料.zip", files.zipped({"售后\\退款.md": "规则", "a.md": ""})),
        ("资料.tar.gz", files.tarred({"./售后/退款.md": "规则", "./a.md": ""}, encoding="gbk")),
    ],
    ids=["gbk", "backslash", "tar"],
)
def test_an_uploaded_archive_is_read_by_the_worker(shop, name, data):
    job = upload(shop, name, data).json()
    assert job["state"] == "waiting" and not shop.rows(Document)
    shop.work()
    assert shop.call("GET", f"jobs/{job['job_id']}").json()["report"]["added"] == 2
    listed = shop.call("GET", "documents").json()["results"]
    assert {(row["collection"], row["path"]) for row in listed} == {
        ("资料", "售后/退款.md"),
        ("资料", "a.md"),
    }


def test_nothing_outside_the_folder_or_archive_is_read(shop, tmp_path):
    outside, vault = write(tmp_path / "outside", {"s.md": "机密"}), write(tmp_path / "vault", {"a.md": "a"})
    (vault / "link.md").symlink_to(outside / "s.md"), (vault / "folder").symlink_to(outside)
    assert ingest(shop, vault)["failed"].keys() == {"link.md"}
    escaping = dict.fromkeys(["../up.md", "/root.md", "d/" * 30 + "deep.md"], "机密")
    packed = files.tarred(escaping | {"ok.md": "ok"}, [("s.md", str(outside / "s.md"))])
    assert ingest(shop, write(tmp_path, {"a.tgz": packed}) / "a.tgz")["failed"].keys() == {*escaping, "s.md"}
    assert not shop.rows(Document, text__contains="机密")


def test_limits_refuse_before_anything_is_read(shop, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED", 1000), monkeypatch.setattr(sources, "MAX_FILES", 3)
    for pack in (files.zipped, files.tarred):
        for contents, cause in (({"a.md": "0" * 1001}, "200 MB"), (dict.fromkeys("abcd", ""), "5 万")):
            with pytest.raises(UserError, match=cause):
                sources.in_archive(pack(contents))
    assert "视频.mp4" in upload(shop, "视频.mp4", b"x").json()["error"]["message"]
    assert "curl -F" in shop.call("POST", "documents", {"file": "x"}).json()["error"]["message"]


def test_a_job_that_fails_says_why_and_one_that_dies_is_taken_again(shop):
    for name, data in (("坏.zip", b"PKjunk"), ("好.md", b"ok"), ("总是崩.md", b"ok")):
        upload(shop, name, data)
    with shop.inside():
        Job.objects.exclude(subject="坏.zip").update(
            state="running", attempts=1, due_at=timezone.now() + timedelta(1)
        )
    shop.work()
    assert [job.state for job in shop.rows(Job)] == ["failed", "running", "running"]
    with shop.inside():
        Job.objects.filter(state="running").update(due_at=timezone.now())
        Job.objects.filter(subject="总是崩.md").update(attempts=3)
    shop.work()
    assert [job.state for job in shop.rows(Job)] == ["failed", "done", "failed"]
    assert shop.rows(Job)[0].error in shop.browser().get("/admin/documents/").text


def test_a_document_is_shown_as_text_and_never_served(shop):
    shop.documents(
        {"秘.md": "几点关门：十点 <script>alert(1)</script> ![](http://example.invalid/a.png) {{7*7}}"}
    )
    page = shop.browser().get(f"/admin/documents/{shop.rows(Document)[0].pk}/").text
    assert "&lt;script&gt;alert" in page and "example.invalid" not in page and "{{7*7}}" in page
    assert shop.ask("几点关门")["action"] == "fallback"


def test_the_built_in_collection_cannot_be_deleted_or_synced_over(shop, tmp_path):
    with shop.inside():
        collection = actions.file_insight("a.md", "经验", None, by=shop.actor()).collection
    assert shop.browser().post(f"/admin/documents/collections/{collection.pk}/remove/").status_code == 400
    with pytest.raises(CommandError):
        ingest(shop, write(tmp_path, {"b.md": "b"}), f"--collection={collection.name}")
    assert len(shop.rows(Document)) == 1
