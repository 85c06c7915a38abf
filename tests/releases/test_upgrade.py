"""A release's database and backup open whole. The processes' clock goes on from when they were frozen."""

import hmac
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from scripts.releases.chain import NOTICE_FOR_TODAY
from scripts.releases.clients import Api, Browser
from scripts.releases.installation import Installation, wait_until
from tests.outside import OutsideService
from tests.releases import upgrading

pytestmark = pytest.mark.slow

MODEL_ADVICE = {
    "action": "new",
    "reason": "没有相近的回答。",
    "confidence": "high",
    "tags": {"problem": ["加面", "续汤"], "wording": ["加量", "多要面"], "product": ["面条", "面汤"]},
}
BUSY = """
    SELECT kind AS work FROM knowledge_job WHERE state IN ('waiting', 'running')
    UNION SELECT name FROM knowledge_import WHERE stage IN ('checking', 'saving')
    UNION SELECT 'an alert' FROM support_delivery WHERE attempts = 0
"""


@pytest.fixture(scope="module", params=[upgrading.migrated, upgrading.restored])
def upgraded(request, release, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("release"), release.frozen_at)
    with (
        request.param(installation, release) as tables,
        OutsideService() as alerts,
        OutsideService() as model,
    ):
        # Compared now, before a worker or a test changes anything.
        lost = upgrading.lost_rows(installation, tables)
        alert_url = upgrading.move_alerts(installation, release.notes["chain"]["slug"], alerts.url)
        upgrading.release_queue(installation)
        model.respond = lambda _: {"choices": [{"message": {"content": json.dumps(MODEL_ADVICE)}}]}
        installation.environment["SHOPKB_LLM_URL"] = model.url
        with installation.worker(), installation.web():
            yield SimpleNamespace(
                installation=installation,
                tables={table.name: table for table in tables},
                lost=lost,
                alert_url=alert_url,
                alerts=alerts,
            )


@pytest.fixture(scope="module")
def installation(upgraded):
    return upgraded.installation


@pytest.fixture(scope="module")
def chain(release):
    return release.notes["chain"]


@pytest.fixture(scope="module")
def owner(installation, chain):
    return Browser(installation.address).log_in(chain["owner"])


@pytest.fixture(scope="module")
def manage(installation, chain):
    return Api(installation.address, chain["keys"]["manage"])


@pytest.fixture(scope="module")
def worked(installation):
    """The installation once nothing waits. Sweeps find what a backup, or a busy worker, left out."""

    def is_idle():
        installation.queue_periodic_tasks()
        return wait_until(lambda: not installation.query(BUSY), seconds=3)

    assert wait_until(is_idle), (installation.query(BUSY), installation.log("worker"))
    return installation


def test_every_row_and_value_is_still_there(upgraded):
    assert upgraded.tables
    assert upgraded.lost == {}


def test_a_lost_row_value_column_or_table_would_be_noticed(upgraded, installation):
    shops = upgraded.tables["public.tenants_shop"]
    first = shops.lines[0]
    other_name = first.replace(shops.rows()[0]["name"], "另一家店")
    assert upgrading.lost_rows(installation, [shops]) == {}
    for doctored in (
        replace(shops, lines=[*shops.lines, first]),
        replace(shops, lines=[other_name]),
        replace(shops, columns=[*shops.columns, "dropped"]),
        replace(shops, name="public.dropped"),
    ):
        assert doctored.name in upgrading.lost_rows(installation, [doctored])


def test_each_key_keeps_its_rights(installation, chain):
    for kind, key in chain["keys"].items():
        api = Api(installation.address, key)
        assert api.post("search", query=chain["chat"]["text"], shop=chain["shop"]["code"])["answerable"]
        assert api.send("GET", "articles").status_code == (200 if kind == "manage" else 403)


def test_a_shops_key_and_member_stay_within_their_shop(installation, chain):
    shop = chain["shop"]
    api = Api(installation.address, shop["key"])
    assert api.post("search", query=chain["chat"]["text"])["answerable"]
    assert api.send("POST", "search", json={"query": chain["chat"]["text"], "shop": "main"}).is_client_error

    member = Browser(installation.address).log_in(shop["member"])
    for change in chain["waiting"]:
        assert member.client.get(f"/admin/approvals/{change['change_set']}/").status_code == 404


def test_the_invitation_lets_one_person_in(installation, chain):
    login = {"username": "newcomer", "password": "another-throwaway"}
    Browser(installation.address).post(chain["invitation"], login)
    browser = Browser(installation.address).log_in(login)
    assert browser.get("/admin/answers/").url.path == "/admin/answers/"
    assert browser.client.get(chain["invitation"]).status_code == 404


def test_the_chat_link_remembers_its_visitor_and_answers(installation, chain):
    chat = chain["chat"]
    assert Browser(installation.address).get(chat["link"]).status_code == 200
    visitor = Browser(installation.address)
    visitor.client.cookies.update(chat["cookies"])
    items = visitor.post(f"{chat['link']}messages", {"text": chat["text"]}).json()["items"]
    assert items[0]["reply"] == chat["reply"]
    assert len(items) == 2
    assert chat["reply"] in items[1]["reply"]


def test_the_bot_gives_each_shop_the_same_answers(installation, chain):
    bot = Api(installation.address, chain["keys"]["bot"])
    for frozen in chain["answers"]:
        before = frozen["response"]
        now = bot.post("answer", text=frozen["request"]["text"], shop=frozen["request"]["shop"])
        assert now["cited_article_ids"] == before["cited_article_ids"], frozen["request"]
        if before["action"] == "answer":
            assert now["action"] == "answer"
            # That notice ended with the day on which the release was frozen.
            assert now["reply"] in (before["reply"], before["reply"].removesuffix(f"\n{NOTICE_FOR_TODAY}"))
        else:
            # The shop lacks the article. How the bot declines is free to improve.
            assert now["action"] in ("clarify", "fallback"), frozen["request"]


def test_a_retried_message_gets_its_old_response(installation, chain):
    bot = Api(installation.address, chain["keys"]["bot"])
    for frozen in chain["answers"]:
        again = bot.post("answer", **frozen["request"])
        assert {name: again[name] for name in frozen["response"]} == frozen["response"]


def test_documents_answer_staff(manage, chain):
    assert chain["ask"]["quote"] in manage.post("ask", query=chain["ask"]["query"])["answer"]


def test_tickets_drafts_and_documents_open_on_their_pages(release, owner, chain):
    [merchant] = release.rows("tenants_merchant", slug=chain["slug"])
    pages = {}
    for ticket in release.rows("support_ticket", merchant_id=merchant["id"]):
        [turn] = release.rows("support_turn", conversation_id=ticket["conversation_id"])
        pages[f"/admin/desk/{ticket['id']}/"] = turn["text"]
    for draft in release.rows("drafts_draft", merchant_id=merchant["id"]):
        pages[f"/admin/drafts/{draft['id']}/"] = draft["title"]
    for document in release.rows("knowledge_document", merchant_id=merchant["id"]):
        pages[f"/admin/documents/{document['id']}/"] = document["title"]
    for path, text in pages.items():
        assert text in owner.get(path).text


def test_waiting_changes_are_shown_and_can_be_approved(release, installation, owner, chain):
    for waiting in chain["waiting"]:
        path = f"/admin/approvals/{waiting['change_set']}/"
        [change] = release.rows("knowledge_change", change_set_id=str(waiting["change_set"]))
        shown = strip_tags(owner.get(path).text)
        assert waiting["text"] in shown
        for _kind, name in json.loads(change["risks"]):
            assert name in shown

        live = f"SELECT count(*) FROM {waiting['table']} WHERE {waiting['column']} ~ %s"
        assert installation.value(live, waiting["text"]) == 0
        owner.post(path, {"decision": "approve"})
        assert (
            installation.value("SELECT state FROM knowledge_change WHERE id = %s", change["id"]) == "applied"
        )
        assert installation.value(live, waiting["text"]) == 1


def test_history_rolls_back(manage, chain):
    old = chain["history"]
    latest = manage.article(old["key"])
    assert latest["content"] != old["content"]
    manage.post(f"articles/{latest['id']}/restore", version=old["version"])
    restored = manage.article(old["key"])
    assert restored["content"] == old["content"]
    assert restored["version"] == latest["version"] + 1


def test_every_celery_message_is_run(release, upgraded, installation):
    if "pgmq.q_celery" not in upgraded.tables:
        pytest.skip("A backup holds no messages.")
    headers = [json.loads(message["headers"]) for message in release.rows("pgmq.q_celery")]

    def not_run():
        succeeded = installation.succeeded_tasks()
        return [header["task"] for header in headers if header["id"] not in succeeded]

    assert wait_until(lambda: not not_run()), (not_run(), installation.log("worker"))


def test_every_job_is_done(release, worked):
    for job in release.rows("knowledge_job", state="waiting"):
        assert worked.value("SELECT state FROM knowledge_job WHERE id = %s", job["id"]) == "done", job["kind"]

    backlog = release.notes["backlog"]
    documents = Api(worked.address, backlog["key"]).get("documents")["results"]
    assert backlog["document"] in [document["path"] for document in documents]
    [draft] = release.rows("drafts_draft", model_help="wanted")
    assert worked.value("SELECT model_help FROM drafts_draft WHERE id = %s", draft["id"]) == "used"
    assert worked.value("SELECT count(*) FROM drafts_draft WHERE conversation_id IS NOT NULL")
    assert worked.value("SELECT count(*) FROM drafts_suggestedtags")


def test_both_imports_go_on(release, worked):
    backlog = release.notes["backlog"]
    [saving] = release.rows("knowledge_import", stage="saving")
    assert worked.value("SELECT stage FROM knowledge_import WHERE id = %s", saving["id"]) == "done"
    saved = worked.value("SELECT count(*) FROM knowledge_article WHERE key ^@ %s", backlog["saved"]["prefix"])
    assert saved == backlog["saved"]["rows"]

    [checking] = release.rows("knowledge_import", stage="checking")
    [checked] = worked.query("SELECT stage, preview FROM knowledge_import WHERE id = %s", checking["id"])
    assert checked["stage"] == "checked"
    assert checked["preview"]["counts"] == {"created": backlog["checked"]["rows"]}


def test_alerts_arrive_signed_with_the_old_secret(release, upgraded, worked, chain):
    assert upgraded.alert_url == chain["alert"]["url"]
    requests = list(upgraded.alerts.requests)
    undelivered = {int(row["event_id"]) for row in release.rows("support_delivery", attempts="0")}
    assert undelivered <= {request.body["id"] for request in requests}
    for request in requests:
        signed = f"{request.headers['X-ShopKB-Timestamp']}.".encode() + request.raw
        signature = hmac.new(chain["alert"]["secret"].encode(), signed, "sha256").hexdigest()
        assert request.headers["X-ShopKB-Signature"] == f"sha256={signature}"


def test_doctor_finds_row_security_in_place(installation):
    states = {
        finding["check"]: finding["state"] for finding in json.loads(installation.run("doctor", "--json"))
    }
    assert states["row security"] == "ok"
