import json
from io import StringIO

import pytest
from django.core.management import call_command

from knowledge import ask
from knowledge.models import Document
from tests.server import ROOT

NOTES = {
    "设备/冰柜.md": "# 冰柜\n\n## 保养\n\n每周三除霜。\n\n## 报警\n\n冰柜报警时，照[[乙方案#做法|乙方案]]做。",
    "设备/乙方案.md": "# 乙方案\n\n二〇二六年定稿。\n\n## 做法\n\n长按红色按钮三秒，再等十分钟。",
    "设备/打印机.md": "# 小票打印机\n\n错误码 E-07 表示缺纸。热敏纸放在收银台下面。",
    "人事/请假.md": "# 请假\n\n病假要提前两小时告诉店长。事假提前三天。",
    "人事/交班.md": "# 交班\n\n关门前要盘点现金。",
}
both_modes = pytest.mark.parametrize("mode", ["indexed", "agentic"])


@pytest.fixture
def notes(shop):
    shop.documents(NOTES)
    return shop


def steps(answer, name):
    return [step for step in answer["trace"] if step["step"] == name]


def paths(answer):
    return [source["file_path"] for source in answer["sources"]]


@both_modes
def test_the_best_sentences_are_quoted_and_each_mark_opens_its_passage(notes, mode):
    answer = notes.look_up("病假要提前多久说", mode=mode)
    assert answer["answer"].startswith("病假要提前两小时告诉店长。") and answer["answer"].endswith("[S1]")
    assert (answer["mode"], answer["abstained"], paths(answer)) == (mode, False, ["人事/请假.md"])
    source = answer["sources"][0]
    assert source["location"] == "line 3" and source["snippet"].startswith("病假")
    page = notes.browser("viewer").get("/admin/ask/", {"q": "病假要提前多久说"})
    assert f'<a href="{source["url"].replace("&", "&amp;")}">[S1]</a>' in page.text
    assert notes.browser("viewer").get(source["url"]).text.count("passage marked") == 1


@both_modes
@pytest.mark.parametrize("query", ["年终奖怎么算", "打印机是什么品牌的", "？？", "%_\\"])
def test_it_abstains_with_no_sources(notes, mode, query):
    answer = notes.look_up(query, mode=mode)
    assert (answer["abstained"], answer["sources"]) == (True, []) and answer["confidence"] < 0.6


@both_modes
def test_an_answer_behind_a_link_is_missed_with_the_graph_off(notes, mode):
    followed, missed = (notes.look_up("冰柜报警怎么办", mode=mode, graph=graph) for graph in (True, False))
    assert "长按红色按钮三秒" in followed["answer"] and paths(followed)[:2] == [
        "设备/冰柜.md",
        "设备/乙方案.md",
    ]
    assert "长按" not in missed["answer"] and "设备/乙方案.md" not in paths(missed)


def test_pagerank_reaches_notes_two_links_away_and_articles(shop):
    shop.article("丙流程", "先断电。", key="c")
    shop.documents({"甲.md": "冰柜报警见[[乙]]。", "乙.md": "照[[丙流程]]做。", "丁.md": "无关。"})
    [graph] = steps(shop.look_up("冰柜报警", mode="indexed"), "graph")
    assert graph["found"] == ["甲.md line 1", "乙.md line 1", "articles/c v1"]


@both_modes
def test_articles_are_answered_from_as_served_and_drafts_never(notes, mode):
    notes.fact("营业时间", "17点到3点")
    notes.article("几点营业", "每天{{营业时间}}。", key="hours", boundary="不承诺节假日")
    notes.article("包间", "包间在二楼。", status="draft")
    answer = notes.look_up("几点营业", mode=mode)
    assert (
        "17点到3点" in answer["answer"]
        and "不承诺节假日" in answer["answer"]
        and paths(answer) == ["articles/hours"]
    )
    assert notes.look_up("包间在哪", mode=mode)["abstained"]


@both_modes
def test_spoken_words_find_written_ones_and_weak_evidence_is_searched_again(notes, mode):
    assert "盘点现金" in notes.look_up("闭店前点钱吗", mode=mode)["answer"]
    assert "关门" in steps(notes.look_up("打烊后打印机的品牌", mode=mode), "rewrite")[-1]["tried"]


@both_modes
def test_a_note_that_covers_the_question_beats_an_article_on_a_customers_topic(notes, mode):
    notes.article("吃不完怎么加热", "放冰箱，第二天彻底加热。", synonyms=["剩的能加热吗", "怎么加热"])
    notes.documents(NOTES | {"炸炉.md": "---\n保修到期: 2027-05-01\n---\n炸炉不加热时先看插头。"})
    assert paths(notes.look_up("炸炉不加热怎么办", mode=mode))[0] == "炸炉.md"
    assert "2027-05-01" in notes.look_up("炸炉保修什么时候到期", mode=mode)["answer"]


def test_rounds_are_bounded_and_stop_early(notes):
    def rounds(query, **fields):
        trace = notes.look_up(query, mode="agentic", **fields)["trace"]
        return [step["step"] for step in trace if "round" in step], next(
            s["because"] for s in trace if s["step"] == "stop"
        )

    assert rounds("病假提前多久") == (["exact_terms"], "the evidence suffices")
    assert rounds("打烊后打印机的品牌", max_rounds=1) == (["exact_terms"], "max_rounds")
    assert rounds("打烊后打印机的品牌和保修期") == (
        ["exact_terms", "synonyms", "links", "last_check"],
        "a round added nothing",
    )


def test_auto_says_what_it_chose_and_missing_parts_are_named(notes, monkeypatch):
    assert notes.look_up("E-07")["trace"][0] == {"step": "auto", "size": 7, "chose": "agentic"}
    monkeypatch.setattr(ask, "SMALL", 5)
    answer = notes.look_up("E-07")
    assert (answer["mode"], steps(answer, "classify")[0]["kind"], paths(answer)) == (
        "indexed",
        "exact",
        ["设备/打印机.md"],
    )
    assert {s["step"] for s in answer["trace"] if "unavailable" in s} == {
        "vector",
        "multi_query",
        "rerank",
        "write",
    }


@both_modes
def test_a_folder_narrows_it_and_one_character_is_found(notes, mode):
    assert paths(notes.look_up("霜", mode=mode, folder="资料/设备")) == ["设备/冰柜.md"]
    assert notes.look_up("除霜", mode=mode, folder="人事")["abstained"]
    assert notes.call("POST", "ask", {"query": "除霜", "folder": "人"}).status_code == 400


def test_neighbours_merge_and_copies_do_not_crowd_out_the_rest(shop):
    long = "\n\n".join(f"油锅起火第{n}条。" + "别慌。" * 90 for n in "一二")
    shop.documents({"长.md": long})
    assert [s["location"] for s in shop.look_up("油锅起火", mode="indexed")["sources"]] == ["lines 1–3"]
    shop.documents(
        {f"{n}.md": "油锅起火先关火。" for n in range(6)} | {"另.md": "油锅起火不能泼水，要盖上锅盖。"}
    )
    assert "另.md" in paths(shop.look_up("油锅起火", mode="indexed"))


def test_a_changed_or_deleted_document_counts_at_once(notes):
    notes.look_up("病假")
    notes.documents(NOTES | {"人事/请假.md": "病假当天说就行。"})
    assert "当天" in notes.look_up("病假")["answer"]
    notes.call("DELETE", f"documents/{notes.rows(Document, path='人事/请假.md')[0].pk}")
    assert notes.look_up("病假")["abstained"]


def test_a_model_rewords_reranks_and_writes(notes, language_model, outside):
    language_model(
        {"queries": ["病假提前"]},
        {"passage": "病假需告知店长。"},
        {"relevant": [1]},
        {"answer": "提前两小时说。[S1]"},
    )
    answer = notes.look_up("发烧了来不了", mode="indexed", hyde=True)
    assert (answer["answer"], paths(answer), len(outside.requests)) == (
        "提前两小时说。[S1]",
        ["人事/请假.md"],
        4,
    )


@pytest.mark.parametrize("written", ["提前五小时。[S1]", "提前两小时。[S4]", "提前两小时。"])
def test_a_written_answer_that_fails_the_validator_is_replaced_by_a_quotation(notes, language_model, written):
    language_model({"answer": written}, {"answer": written})
    answer = notes.look_up("病假提前多久", mode="indexed", multi_query=False, rerank=False)
    assert answer["answer"].startswith("病假要提前两小时告诉店长。") and len(steps(answer, "write")) == 2


def test_a_failing_model_is_named_and_the_answer_goes_on(notes, language_model, outside):
    outside.respond = lambda request: (400, {})
    answer = notes.look_up("病假提前多久", mode="indexed")
    assert "两小时" in answer["answer"] and "nothing usable" in steps(answer, "rerank")[0]["unavailable"]


def test_the_command_and_the_evaluation(notes):
    call_command(
        "ask", "热敏纸在哪", "--merchant=harbour", "--no-graph", "--json", stdout=(out := StringIO())
    )
    assert "收银台" in json.loads(out.getvalue())["answer"]
    folder = ROOT / "tests" / "handbooks" / "tuning" / "hotpot"
    call_command("eval", folder, "--json", stdout=(out := StringIO()), stderr=StringIO())
    for scores in json.loads(out.getvalue()).values():
        assert (
            scores["right"] >= 0.7
            and scores["cited_but_wrong"] <= 0.1
            and scores["declined_unanswerable"] >= 0.75
        )


@both_modes
def test_a_clerks_words_find_the_handbook_and_not_the_customers_article(shop, mode):
    shop.article("营业时间", "每天10:00开门。", synonyms=["几点开门", "早上几点有人"])
    shop.documents(
        {"手册.md": "## 考勤\n\n早班员工应于8:30到岗。迟到每次扣款20元。\n\n## 薪酬\n\n工资于每月12日发放。"}
    )
    for query, quoted in (("上早班几点来", "8:30"), ("睡过头了扣多少", "20元"), ("啥时候发钱", "12日")):
        answer = shop.look_up(query, mode=mode)
        assert quoted in answer["answer"] and paths(answer)[0] == "手册.md"


@both_modes
def test_a_passage_without_the_kind_of_thing_asked_for_is_only_shown_as_near(shop, mode):
    shop.documents({"手册.md": "健康证由店长统一保管。"})
    answer = shop.look_up("健康证多少钱", mode=mode)
    assert answer["abstained"] and [near["snippet"] for near in answer["nearest"]] == [
        "健康证由店长统一保管。"
    ]


@both_modes
def test_a_rule_for_a_rival_case_is_no_answer(shop, mode):
    shop.documents({"后厨.md": "# 后厨\n\n冷藏柜温度保持0到4度，每天记录两次。"})
    assert "0到4度" in shop.look_up("冷藏柜要多少度", mode=mode)["answer"]
    declined = shop.look_up("冷冻柜要多少度", mode=mode)
    assert declined["abstained"] and declined["nearest"][0]["file_path"] == "后厨.md"


def test_a_dishs_price_comes_from_the_menu_and_a_phone_number_from_the_facts(shop):
    shop.menu("菜品,价格\n炸酱面,15")
    shop.fact("联系电话", "029-8888")
    shop.documents({"价目.md": "B套餐29元：炸酱面+冰峰"})
    assert shop.look_up("炸酱面多少钱")["answer"] == "炸酱面：15元 [S1]"
    assert shop.look_up("店里电话多少")["answer"] == "联系电话：029-8888 [S1]"
    assert shop.look_up("房东电话多少")["abstained"] and "15" not in shop.look_up("炸酱面进价多少")["answer"]
    assert (
        "/admin/menu/"
        in shop.browser().get("/admin/ask/", {"q": "炸酱面多少钱"}).context["sources"][0].address
    )
