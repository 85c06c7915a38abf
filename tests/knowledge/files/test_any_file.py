"""Seeded property tests: whatever the bytes, a reader gives a result or a refusal."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from drafts.intake import files as draft_files
from knowledge.chains import shop_sheets
from knowledge.files import readers, sources
from knowledge.import_export import article_files, importer
from knowledge.models import Article, Category
from knowledge.presets.starters import CATEGORIES
from knowledge.tenants.exceptions import UserError
from tests import files

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
WORDS = [
    "问题",
    "答案",
    "标题",
    "内容",
    "门店编号",
    "门店名称",
    "失效时间",
    "状态",
    "总部锁定",
    "所属门店",
    "2027年2月30日",
    "007",
]
SIGNS = [*',\t;"\n\n{}[]:|=\0', "---\n", '"content"', '"title"', "null", "1e999", '"\\ud800"']
HEADS = [
    "",
    "问题,答案,失效时间\n",
    "标题,内容\n",
    "门店编号,门店名称,换日时间\n",
    '{"title":"a","content":"b","shop":',
    "---\n",
]
texts = st.tuples(
    st.sampled_from(HEADS),
    st.lists(st.sampled_from(WORDS + SIGNS) | st.text(max_size=3), max_size=25).map("".join),
).map("".join)
SAMPLES = {
    "a.xlsx": files.workbook("表", [["问题", "答案", "门店编号"], ["辣吗", "微辣", 7]]),
    "a.docx": files.word((1, "标题"), "正文", [["菜", "价"], ["虾", "8"]]),
    "a.pdf": files.pdf("正文"),
    "a.zip": files.zipped({"a.md": "正文"}),
    "a.tgz": files.tarred({"a.md": "正文"}),
}


def read_everywhere(shop, name, data):
    """Returns how many doors took it."""
    doors = [
        lambda: importer.preview(article_files.read(name, data).rows, by=shop.actor()),
        lambda: draft_files.read(name, data),
        lambda: shop_sheets.plan(shop_sheets.read(data).rows),
        lambda: [file.read() for file in sources.in_archive(data)],
        *([lambda: readers.read(name, data)] if readers.is_document(name) else []),
    ]
    taken = 0
    for door in doors:
        with suppress(UserError), shop.inside():
            door()
            taken += 1
    return taken


@seeded
@given(
    texts,
    st.sampled_from(["a.csv", "a.json", "a.md", "a.html"]),
    st.sampled_from(["utf-8", "gb18030", "utf-16"]),
)
def test_any_text_is_read_or_refused(shop, text, name, encoding):
    read_everywhere(shop, name, text.encode(encoding, "replace"))
    assert not shop.rows(Article) and len(shop.rows(Category)) == len(CATEGORIES)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(shop, name):
    whole = SAMPLES[name]
    assert read_everywhere(shop, name, whole)

    @settings(seeded, max_examples=60)
    @given(st.integers(0, len(whole)), st.binary(min_size=1, max_size=8), st.booleans())
    def damage(at, junk, is_cut):
        read_everywhere(shop, name, whole[:at] + junk + (b"" if is_cut else whole[at + len(junk) :]))

    damage()
