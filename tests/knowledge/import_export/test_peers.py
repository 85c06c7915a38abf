"""Files as other products write them, and sheets whose header is unknown."""

import json

import pytest

from knowledge.import_export import article_files

pytestmark = pytest.mark.usefixtures("in_english")


def annotation(question, answer):
    roles = {"system": "", "user": question, "assistant": answer}
    return json.dumps({"messages": [{"role": role, "content": text} for role, text in roles.items()]}) + "\n"


@pytest.mark.parametrize(
    ("text", "articles"),
    [
        (
            'q,a,index,index,metadata\n几点开,十点。,营业时间,开门,"{}"',
            [("几点开", ["营业时间", "开门"], "十点。")],
        ),
        ("q,a,index\n只用菜籽油。,,用什么油\n一段文字。,,", [("用什么油", [], "只用菜籽油。")]),
        ("index,content\n几点开,十点。", [("几点开", [], "十点。")]),
        ("index,question,answer\n0,几点开,十点。", [("几点开", [], "十点。")]),
        (
            "分段标题（选填）,分段内容（必填）,问题（选填）\n,只用菜籽油。不用猪油。,",
            [("只用菜籽油", [], "只用菜籽油。不用猪油。")],
        ),
        (annotation("几点开", "十点。") + annotation("开门没", "十点。"), [("几点开", ["开门没"], "十点。")]),
        ('{"q": "几点开", "a": "十点。"}', [("几点开", [], "十点。")]),
        (
            "几点开\t午市十点，\n晚市五点，周一休息，\n节日照常，不打烊。",
            [("几点开", [], "午市十点，\n晚市五点，周一休息，\n节日照常，不打烊。")],
        ),
        ("问题：几点开,回答：十点。\nQ: 加饭吗,A: 加。", [("几点开", [], "十点。"), ("加饭吗", [], "加。")]),
        (
            "问题,答案\nQ 弹吗,很弹。\n套餐,A：面 B：饭",
            [("Q 弹吗", [], "很弹。"), ("套餐", [], "A：面 B：饭")],
        ),
        ("问题,答案\n<p>几点<b>开</b></p>,<p>十点。</p><p>1<2</p>", [("几点开", [], "十点。\n1<2")]),
        ("问题,答案\n<招牌>是什么,<b>", [("<招牌>是什么", [], "<b>")]),
        ("营业时间,十点开门\n配送范围,三公里", [("营业时间", [], "十点开门"), ("配送范围", [], "三公里")]),
    ],
)
def test_a_peers_file_gives_its_articles(text, articles):
    rows = article_files.read("a.txt", text.encode()).rows
    assert [
        (row.fields["title"], row.fields.get("synonyms", []), row.fields["content"]) for row in rows
    ] == articles


@pytest.mark.parametrize(
    "header", ["客人问的,我们回的", "事项,怎么办", "列1,列2", "顾客常问（必填）,店家话术（必填）"]
)
def test_an_unknown_header_never_becomes_an_article(header):
    with pytest.raises(article_files.UnclearColumns):
        article_files.read("a.csv", f"{header}\n几点开门,每天10点。\n能加饭吗,能。".encode())


def test_unknown_keys_and_skipped_rows_are_named():
    contents = article_files.read("a.jsonl", b'{"id": 1, "title": "a", "content": "b", "expires": "2030"}')
    assert contents.left_out == ["Columns or keys that are not used: expires."]
    assert "Row 3" in article_files.read("a.csv", "q,a\n几点开,十点。\n一段文字。,".encode()).left_out[0]


def test_a_notes_comment_is_not_sent_to_customers():
    contents = article_files.read("卤蛋.md", "两元一个。%%进价五毛%%".encode())
    assert contents.rows[0].fields["content"] == "两元一个。" and contents.left_out
