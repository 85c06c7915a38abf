"""Drafts from a shop's own notes and price lists."""

import pytest

from drafts import merging
from drafts.models import Draft
from knowledge.models import Article, Override
from tests.business import editor_form


def merge_page(draft, article):
    return f"/admin/drafts/{draft['id']}/merge/{article.pk}/"


@pytest.mark.parametrize(
    ("existing", "title", "action"),
    [
        ("酸菜米线", "番茄米线", "new"),
        ("牛肉面", "牛肉拌面", "new"),
        ("A套餐", "B套餐", "new"),
        ("小份黄焖鸡", "大份黄焖鸡", "new"),
        ("双人餐", "四人餐", "new"),
        ("皮蛋瘦肉粥", "皮蛋粥", "merge"),
        ("酸菜米线多少钱", "酸菜米线", "merge"),
    ],
)
def test_things_with_other_names_codes_or_sizes_are_never_merged(shop, existing, title, action):
    shop.article(existing, f"{existing}，价格：15元，可以加辣。", synonyms=["这个怎么卖"])
    draft = shop.draft(title, f"{title}，价格：16元，可以加辣。")
    assert (draft["advice"]["action"], draft["synonyms"]) == (action, [])


@pytest.mark.parametrize(
    ("keep", "content"),
    [
        ("new", "满三十块才送，不含打包费。周末也一样。"),
        ("old", "本店20元起送，不含打包费。周末也一样。"),
        ("both", "本店20元起送，不含打包费。满三十块才送。周末也一样。"),
    ],
)
def test_a_merge_shows_what_disagrees_and_makes_the_person_choose(shop, keep, content):
    article = shop.article("起送价", "本店20元起送，不含打包费。")
    page = merge_page(shop.draft("起送", "满三十块才送。周末也一样。"), article)
    browser = shop.browser()
    asked = browser.get(page)
    assert [(clash.old, clash.new) for clash in asked.context["clashes"]] == [
        ("本店20元起送", "满三十块才送")
    ]
    both = editor_form(browser, article, content="本店20元起送。满三十块才送。")
    assert "clashes" in browser.post(page, both).context
    chosen = browser.get(page, {"keep-0": keep, "version": asked.context["basis"]})
    assert chosen.context["form"]["content"].value() == content


@pytest.mark.parametrize(
    "note",
    [
        "1. 周一店休\n2. 发票找前台开\n3. 门口不能停车",
        "周一店休\n发票找前台开，要税号\n门口不能停车，会贴条",
        "周一店休，别跑空。另外发票可以找前台开。还有门口不能停车，会贴条。",
    ],
)
def test_a_note_with_three_subjects_is_split_in_three(shop, note):
    draft = shop.draft("通知", note)
    assert draft["advice"]["action"] == "split"
    text = shop.browser().get(f"/admin/drafts/{draft['id']}/split/").context["form"]["text"].value()
    assert len(text.split("\n\n")) == 3


def test_a_rule_for_staff_is_advised_as_such_and_stops_the_first_save(shop):
    draft = shop.draft("赔付上限", "客人闹的话最多送一瓶饮料，再多要问店长，别跟客人说。")
    assert draft["advice"]["for_staff"]
    browser = shop.browser()
    page = f"/admin/drafts/{draft['id']}/accept/"
    form = {
        field.name: "" if field.value() is None else field.value()
        for field in browser.get(page).context["form"]
    }
    stopped = browser.post(page, form)
    assert stopped.context["warnings"] and shop.waiting() == shop.rows(Article) == []
    assert browser.post(page, form | {"seen": stopped.context["seen"]}).status_code == 302


def test_many_drafts_are_accepted_or_discarded_at_once_but_doubtful_ones_are_left(shop):
    shop.article("酸菜米线", "酸菜米线15元。")
    notes = {
        "番茄米线": "番茄米线16元。",
        "店在几楼": "我们在二楼，坐扶梯上来右手边。",
        "酸菜米线": "酸菜米线17元。",
        "工资": "工资每月10号发，迟到扣20。",
    }
    ids = [shop.draft(title, content)["id"] for title, content in notes.items()]
    browser = shop.browser()

    def statuses(action):
        browser.post("/admin/drafts/", {"action": action, "index": 0, "_selected_action": ids})
        return [shop.call("GET", f"drafts/{pk}").json()["status"] for pk in ids]

    assert statuses("accept") == ["accepted", "accepted", "pending", "pending"]
    assert [article.title for article in shop.rows(Article)] == ["酸菜米线", "番茄米线", "店在几楼"]
    assert statuses("discard") == ["accepted", "accepted", "discarded", "discarded"]


def test_a_shops_manager_makes_a_merge_her_shops_version_or_proposes_it(shop):
    shop.branch("b")
    article = shop.article("停车", "门口有车位。")
    manager = shop.browser("b")
    own, proposed = (shop.draft("停车", text, key="b") for text in ("后院也能停。", "商场地库也能停。"))
    offered = manager.get(merge_page(own, article)).context["form"]["content"].value()
    manager.post(merge_page(own, article), {"content": offered})
    assert [row.content for row in shop.rows(Override)] == ["门口有车位。后院也能停。"]
    manager.post(merge_page(proposed, article), {"propose": "1"})
    assert "请总部把它并入“停车”" in shop.browser().get(f"/admin/drafts/{proposed['id']}/").text
    assert shop.fresh(article).content == "门口有车位。"


@pytest.mark.parametrize(
    ("old", "note", "new"),
    [
        ("凭学生证打9折，仅限堂食。", "学生证外卖也能用，八五折", "学生证外卖也能用，八五折。"),
        ("会员充200送30，余额长期有效。", "会员充200送50，余额一年内有效", "会员充200送50，余额一年内有效。"),
        ("汤和面是分开装的。可以加辣。", "汤和面以后不分装了", "汤和面以后不分装了。可以加辣。"),
        (
            "店后院有停车场，用餐免费停车2小时。",
            "后院停车场不对外了，车只能停路边，一小时4块",
            "后院停车场不对外了，车只能停路边，一小时4块。",
        ),
    ],
    ids=range(4),
)
def test_a_merge_says_one_thing_whichever_side_is_chosen(old, note, new):
    draft, article = Draft(title="改", content=note), Article(title="店规", content=old)
    clashes = merging.clashes(draft, article)
    assert merging.merged(draft, article, [(clash, "new") for clash in clashes])["content"] == new
    kept = merging.merged(draft, article, [(clash, "old") for clash in clashes])["content"]
    assert kept.startswith(old) and not any(clash.new in kept for clash in clashes)


@pytest.mark.parametrize("title", ["A+套餐", "A套餐（大份）"])
def test_a_larger_set_meal_is_another_thing(shop, title):
    shop.article("A套餐内容", "A套餐是油泼面+肉夹馍，24元。")
    assert shop.draft(title, f"{title}28元，油泼面+肉夹馍")["advice"]["action"] == "new"


def test_a_draft_borrows_no_wordings_from_a_topic_that_only_shares_a_word(shop):
    assert shop.draft("餐具消毒", "我们的碗筷每餐都高温消毒。")["synonyms"] == []


def test_a_procedure_stays_whole_and_words_to_customers_are_not_for_staff(shop):
    assert shop.draft("凉皮吃法", "1.打开料包 2.倒进凉皮 3.拌匀就能吃")["advice"]["action"] == "new"
    assert not shop.draft("超时", "外卖超时30分钟以上，我们赔您5元券")["advice"]["for_staff"]
    assert not shop.draft("雨伞", "雨伞20元一把")["advice"]["for_staff"]
    assert shop.draft("鸡腿", "鸡腿进价8块6一斤")["advice"]["for_staff"]


def test_ways_of_asking_on_separate_lines_are_one_subject(shop):
    assert shop.draft("发票", "发票怎么开\n我要报销，抬头写哪里")["advice"]["action"] == "new"
