import json

import pytest
from django.core.management import call_command

from knowledge.ai.chat import parse_object
from knowledge.ai.validator import CitableText, faults
from knowledge.models import ModelUsage
from tests.outside import HANG

STORED = "配送费3元，大约30分钟送到，高峰期不保证准时。"
GOOD = "配送费是三元，一般30分钟左右到[S1]"


def says(text=None, **fields):
    content = text or json.dumps({"risk": None, "source": "S1", "reply": GOOD} | fields)
    return {"choices": [{"message": {"content": content}}], "usage": {"total_tokens": 50}}


@pytest.fixture
def model(shop, outside, settings):
    settings.LLM_URL, settings.LLM_MODEL, settings.LLM_TIMEOUT = f"{outside.url}/v1", "m", 0.5
    settings.LLM_EXTRA = {"enable_thinking": False}
    call_command("merchant", "set", "harbour", "--ai-consent", "--written-replies")
    shop.article("配送费", STORED, boundary="不承诺送上楼")
    outside.respond = lambda request: says()
    return outside


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ('```json\n{"a": 1}\n```', {"a": 1}),
        ('<think>{"a": 0}</think>好的：{"a": 1} 以上', {"a": 1}),
        ('{"a": 1, "reply": "半句', {"a": 1}),
        ('{"a": "一\n二",}', {"a": "一\n二"}),
        ('<think>{"a": 0}', None),
        ("no json", None),
    ],
)
def test_json_is_read_tolerantly(text, parsed):
    assert parse_object(text) == parsed


@pytest.mark.parametrize(
    "text",
    [
        "配送费3元",
        "配送费3元[S2]",
        "配送费5元[S1]",
        "配送费五块[S1]",
        "半小时内到[S1]",
        "保证准时[S1]",
        "可以给您送上楼[S1]",
        "不满意就退[S1]",
        "[S1]",
    ],
)
def test_the_validator_rejects(text):
    sources = {1: CitableText(STORED, "不承诺送上楼")}
    assert faults(text, sources) and not faults(GOOD, sources) and not faults(f"{STORED}[S1]", sources)


def test_a_reply_is_written_from_the_evidence_with_details_masked_and_usage_shown(shop, model):
    reply = shop.ask("配送费 13812345678", message_id="m")
    assert (reply["reply"], reply["degraded"], len(reply["citations"])) == (GOOD, [], 1)
    assert shop.ask("配送费 13812345678", message_id="m") == reply
    [request] = model.requests
    assert (request.path, request.body["enable_thinking"]) == ("/v1/chat/completions", False)
    assert json.loads(request.body["messages"][1]["content"])["customer"] == "配送费 [电话]"
    assert shop.rows(ModelUsage)[0].tokens == 50 and "润色回答" in shop.browser().get("/admin/settings/").text


def test_one_repair_is_tried_and_then_the_stored_answer_is_sent(shop, model):
    model.script = [says(reply="配送费5元[S1]")]
    assert shop.ask("配送费")["reply"] == GOOD
    assert model.requests[1].body["messages"][-1]["content"] == "5 is not in the sources."
    model.script = [says(reply="免费配送[S1]"), says("sorry")]
    reply = shop.ask("配送费")
    assert (reply["reply"], reply["degraded"], len(model.requests)) == (STORED, ["model"], 4)


@pytest.mark.parametrize("script", [[HANG], [(500, {})] * 2, [{"choices": []}], [b"<html>"]])
def test_a_failing_model_leaves_the_stored_answer(shop, model, script):
    model.script = script
    reply = shop.ask("配送费")
    assert (reply["reply"], reply["degraded"]) == (STORED, ["model"])


def test_a_busy_model_is_asked_again(shop, model):
    model.script = [(429, {}, {"Retry-After": "0"})]
    assert shop.ask("配送费")["reply"] == GOOD


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"category": "订单与售后", "content": "请联系店长"},
        {"category": "食品安全与过敏", "content": "请联系店长"},
    ],
)
def test_high_risk_and_after_sales_articles_are_never_reworded(shop, model, fields):
    article = shop.article("找谁", **{"content": "退多少由店长确认"} | fields)
    model.script = [says(reply="店长会确认[S1]")]
    assert shop.ask("找谁")["reply"] == article.content


def test_at_middling_confidence_the_model_may_pick_or_decline(shop, model):
    shop.article("虾", "虾88元", synonyms=["多少钱"]), shop.article("蟹", "蟹99元", synonyms=["多少钱"])

    def pick_crab(request):
        [crab] = [
            s["id"]
            for s in json.loads(request.body["messages"][1]["content"])["sources"]
            if s["title"] == "蟹"
        ]
        return says(source=crab, reply=f"蟹是99元[{crab}]")

    model.respond = pick_crab
    picked = shop.ask("多少钱")
    assert (picked["reply"], picked["citations"][0]["title"]) == ("蟹是99元[S1]", "蟹")
    model.script = [says(source=None), says(source="S9"), says(source="S9")]
    assert [shop.ask("多少钱")["action"] for _ in range(2)] == ["fallback", "clarify"]


def test_the_model_may_raise_a_risk_but_is_not_asked_to_lower_one(shop, model):
    assert shop.ask("吃完拉肚子")["handoff"]["reason"] == "food_safety" and model.requests == []
    model.script = [says(risk="emergency")]
    assert shop.ask("配送费")["reply"].startswith("请立即拨打120")


def test_nothing_is_sent_without_consent_or_beyond_the_context_limit(shop, model, settings):
    settings.LLM_CONTEXT = 10
    assert shop.ask("配送费")["reply"] == STORED and "30分钟" not in str(model.requests[0].body)
    call_command("merchant", "set", "harbour", "--no-ai-consent")
    assert (shop.ask("配送费")["reply"], len(model.requests)) == (STORED, 1)
