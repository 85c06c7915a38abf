import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from knowledge.models import Article, Category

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
        return {name: count for name, count in counts.items() if count and name != "dry_run"}

    return run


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
    [("{", "JSON"), ("5", "JSON"), ('{"title": "问"}', "content"), (json.dumps(HOURS), "第 1 行")],
)
def test_a_file_with_an_error_names_the_row_and_changes_nothing(shop, load, second, cause):
    with pytest.raises(CommandError, match=f"第 3 行.*{cause}"):
        load(f"{json.dumps(HOURS)}\n\n{second}")
    assert shop.rows(Article) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_json_lines_as_windows_saves_them(shop, load, encoding):
    load((json.dumps(HOURS, ensure_ascii=False) + "\r\n\r\n").encode(encoding))
    assert shop.rows(Article)[0].content == "十点关门"
