"""Every route, as an outsider and as each role. A new route fails here until it has a case."""

import html
import io
import re
import zipfile
from dataclasses import dataclass, field

import pytest
from django.apps import apps
from django.db import IntegrityError, ProgrammingError, connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from analytics.admin.dashboard import TILES
from analytics.models import Done, IgnoredWording, Sent, Week
from analytics.tasks import keep_calendar_of
from drafts.models import SuggestedTags
from knowledge.actions.notices import post_notice
from knowledge.actions.overrides import override
from knowledge.documents.actions import file_insight
from knowledge.exchange.uploads import upload
from knowledge.models import Article, Category, Change, Document, Job, ModelUsage
from knowledge.tenants.actions import issue_key
from knowledge.tenants.models import Activity, ApiKey, Invitation, KeyKind, Role
from knowledge.tenants.policies import DIRECTORY, merchant_models
from knowledge.tenants.scope import inside
from support.actions.alert_channels import add_channel
from support.actions.saved_questions import save_questions
from support.models import Conversation, Service
from tests.business import Business, rpc
from tests.factories import UserFactory

CHAIN_SECRET = "独家"
SECRET = f"{CHAIN_SECRET}秘方"
EVERYONE = set(Role.values)
EDITORS = {"owner", "manager", "editor"}
DESK = {"owner", "manager", "agent"}
MANAGERS = {"owner", "manager"}
OWNER = {"owner"}
ANY_KEY = set(KeyKind.values)
MANAGE = {"manage"}


@dataclass
class Page:
    """The roles that may GET it and POST to it. None: the method is not offered."""

    get: set | None
    post: set | None = None
    body: dict = field(default_factory=dict)


@dataclass
class Api:
    keys: set
    methods: dict  # Each with a body.


PUBLIC = {"root", "health", "schema", "docs", "set_language", "admin:login"}
# Open to whoever has the address; each has tests of its own.
BY_TOKEN = {"prometheus", "join", "chat", "chat_messages"}
ACCOUNT = {"admin:logout", "admin:password_change", "admin:password_change_done"}
CASES = {
    "admin:index": Page(EVERYONE),
    "admin:switch": Page(EVERYONE),
    "admin:enter": Page(None, EVERYONE),
    "admin:merchant_new": Page(set(), set()),
    "admin:settings": Page(OWNER, OWNER),
    "admin:pause": Page(None, MANAGERS),
    "admin:setup": Page(MANAGERS, MANAGERS, {"template": "seafood"}),
    "admin:setup_facts": Page(MANAGERS, MANAGERS),
    "admin:setup_answers": Page(MANAGERS, MANAGERS),
    "admin:facts": Page(EVERYONE, EDITORS),
    "admin:fact_history": Page(EVERYONE, EDITORS, {"version": 1}),
    "admin:notices": Page(EVERYONE, EDITORS),
    "admin:notice": Page(EDITORS, EDITORS),
    "admin:notice_history": Page(EVERYONE, EDITORS, {"version": 1}),
    "admin:imports": Page(EDITORS, EDITORS),
    "admin:import": Page(EDITORS, EDITORS, {"step": "confirm"}),
    "admin:export": Page(EDITORS),
    "admin:saved_questions": Page(EVERYONE, EDITORS),
    "admin:team": Page(OWNER, OWNER),
    "admin:member": Page(OWNER, OWNER),
    "admin:invitation_cancel": Page(None, OWNER),
    "admin:keys": Page(OWNER, OWNER),
    "admin:key": Page(None, OWNER),
    "admin:chat_page": Page(MANAGERS, MANAGERS),
    "admin:alerts": Page(OWNER, OWNER),
    "admin:alert_channel": Page(None, OWNER),
    "admin:evidence": Page(EVERYONE),
    "admin:figures_export": Page(EVERYONE),
    "admin:quality": Page(DESK),
    "admin:conversation": Page(DESK, DESK),
    "admin:review": Page(EVERYONE, EDITORS, {"fix": "ignored"}),
    "admin:gaps": Page(EVERYONE, EDITORS, {"fix": "ignored"}),
    "admin:week": Page(EVERYONE),
    "admin:activity": Page(MANAGERS),
    "admin:articles": Page(EVERYONE, EDITORS, {"action": "archive", "index": 0}),
    "admin:article_new": Page(EDITORS, EDITORS),
    "admin:article": Page(EVERYONE, EDITORS),
    "admin:article_take_down": Page(None, EDITORS),
    "admin:article_history": Page(EVERYONE, EDITORS, {"version": 1}),
    "admin:change_sets": Page(EVERYONE),
    "admin:change_set": Page(EVERYONE, MANAGERS, {"decision": "approve"}),
    "admin:categories": Page(EVERYONE, MANAGERS),
    "admin:category_new": Page(EDITORS, EDITORS),
    "admin:category": Page(EDITORS, EDITORS),
    "admin:try": Page(EVERYONE, EVERYONE, {"text": "秘方"}),
    "admin:teach": Page(None, EDITORS),
    "admin:tickets": Page(DESK),
    "admin:ticket": Page(DESK, DESK),
    "admin:documents": Page(EVERYONE),
    "admin:document": Page(EVERYONE, EDITORS, {"remove": 1}),
    "admin:document_upload": Page(None, EDITORS),
    "admin:document_drafts": Page(None, EDITORS),
    "admin:collection_remove": Page(None, EDITORS),
    "admin:drafts": Page(EVERYONE),
    "admin:draft": Page(EVERYONE, EDITORS, {"discard": 1}),
    **{f"admin:draft_{name}": Page(EDITORS, EDITORS) for name in ("new", "accept", "merge", "split", "file")},
    "admin:draft_upload": Page(None, EDITORS),
    "admin:draft_export": Page(EDITORS),
    "admin:tags": Page(EDITORS, EDITORS, {"limit": 5}),
    "admin:harvest": Page(None, DESK),
    "admin:ask": Page(EVERYONE, EVERYONE),
    "admin:assistant": Page(EDITORS, EDITORS, {"request": "下线秘方"}),
    "ask": Api(MANAGE, {"POST": {"query": "秘方"}}),
    "propose": Api(MANAGE, {"POST": {"request": "下线秘方"}}),
    "change_set": Api(MANAGE, {"GET": None}),
    "mcp": Api(ANY_KEY, {"POST": rpc("tools/call", name="ask", arguments={"query": "秘方"})}),
    "admin:shops": Page(OWNER),
    "admin:shop_new": Page(OWNER, OWNER),
    "admin:shop": Page(OWNER, OWNER),
    "admin:shops_import": Page(None, OWNER),
    "admin:choose_shop": Page(EVERYONE, EVERYONE),
    "admin:overrides": Page(EVERYONE),
    "admin:override": Page(EVERYONE, EDITORS, {"use": "hidden"}),
    "admin:override_history": Page(EVERYONE, EDITORS, {"version": 1}),
    "admin:compare": Page(EVERYONE),
    "admin:trace": Page(DESK),
    "documents": Api(MANAGE, {"GET": None}),
    "document": Api(MANAGE, {"GET": None, "DELETE": None}),
    "document_drafts": Api(MANAGE, {"POST": None}),
    "job": Api(MANAGE, {"GET": None}),
    "drafts": Api(MANAGE, {"GET": None, "POST": {"title": "秘方", "content": "秘方"}}),
    "draft_batch": Api(MANAGE, {"POST": {"drafts": [{"title": "秘方", "content": "秘方"}]}}),
    "draft": Api(MANAGE, {"GET": None}),
    "promote": Api(MANAGE, {"GET": None, "POST": None}),
    "answer": Api(ANY_KEY, {"POST": {"text": "秘方"}}),
    "search": Api(ANY_KEY, {"POST": {"query": "秘方"}}),
    "feedback": Api(ANY_KEY, {"POST": {"useful": True}}),
    "articles": Api(MANAGE, {"GET": None, "POST": {"title": "停车", "content": "门口可停"}}),
    "article": Api(MANAGE, {"GET": None, "PATCH": {"base_version": 1, "tags": ["a"]}}),
    "versions": Api(MANAGE, {"GET": None}),
    "restore": Api(MANAGE, {"POST": {"version": 1}}),
    "change": Api(MANAGE, {"GET": None}),
    "events": Api(ANY_KEY, {"GET": None}),
    "replies": Api(ANY_KEY, {"GET": None}),
    "close": Api(ANY_KEY, {"POST": None}),
    "customer": Api(MANAGE, {"DELETE": None}),
    "dify": Api(ANY_KEY, {"POST": {"query": "秘方"}}),
    "completions": Api(ANY_KEY, {"POST": {"messages": [{"role": "user", "content": "秘方"}]}}),
    "models": Api(ANY_KEY, {"GET": None}),
    "metrics": Api(MANAGE, {"GET": None}),
}


def routes(patterns=None, namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        else:
            yield f"{namespace}{pattern.name}", re.findall(r"<(?:\w+:)?(\w+)>", str(pattern.pattern))


ROUTES = dict(routes())


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Made once, in a transaction around this module's tests."""
    with django_db_blocker.unblock(), transaction.atomic():
        shop, rival = Business("harbour"), Business("rival")
        shop.merchant.name = CHAIN_SECRET
        shop.merchant.save(update_fields=["name"])
        ids = fill(shop, shop.branch("ours"))
        shop.branch("other")
        for role in Role.values:
            shop.member(role)
        yield shop, rival, ids
        transaction.set_rollback(True)


@pytest.fixture
def shop(world, db):
    return world[0]


@pytest.fixture
def rival(world, db):
    return world[1]


@pytest.fixture
def ids(world, db):
    return world[2]


def fill(shop, branch):
    """A row in every table, each holding the secret where it can, and the ids that routes take.

    Whatever can belong to one shop belongs to `branch`, and holds the secret that other shops must not see.
    """
    local, fact = shop.actor(branch.code), shop.fact("秘方", SECRET, branch)
    for kind in ("bot", "test", "manage"):
        with shop.inside():
            shop.keys[kind] = issue_key(kind, by=shop.actor(), shop=branch)
    shared = shop.article(CHAIN_SECRET, "{{秘方}}", category=CHAIN_SECRET)
    with inside(local.merchant):
        notice = post_notice(SECRET, by=local).applied[0]
        job = upload(f"{SECRET}.csv", f"问题,答案\n{SECRET}吗,是".encode(), by=local)
        own = override(shared, branch, "own", SECRET, by=local).applied[0]
        save_questions([SECRET], by=local)
        document = file_insight(f"{SECRET}.md", f"{SECRET}见[[{CHAIN_SECRET}]]", branch, by=local)
        week = Week.objects.create(monday="2020-01-06", rates={name: [1, 2] for name in TILES})
        Done.objects.create(subject=SECRET), IgnoredWording.objects.create(text=SECRET)
    article = shop.article(SECRET, SECRET, category=CHAIN_SECRET, tags=[SECRET], shop=branch)
    shop.documents({"总部.md": CHAIN_SECRET})
    with shop.inside():
        channel = add_channel(Service.WECOM, "https://robot.example/x", "", branch, by=shop.actor())
        ModelUsage.objects.create(month="2027-01-01", purpose="embedding")
        SuggestedTags.objects.create(article=article, tags=[SECRET]), Sent.objects.create()
        if apps.is_installed("knowledge.vectors"):
            apps.get_model("vectors.Space").objects.create()
            apps.get_model("vectors.Embedding").objects.create(digest=1, vector=[1])
            apps.get_model("vectors.PassageVector").objects.create(
                passage=document.passages.get(), size=1, vector=[1]
            )
    waiting = shop.patch(article, content=f"{SECRET}可以退款").json()
    shop.vote(shop.ask(SECRET), True)
    for key in ("bot", "test"):
        shop.ask(f"{SECRET}在哪里买车票", key, conversation_id="talk", customer_id="customer")
    ticket_id = shop.ask(f"吃了{SECRET}拉肚子")["handoff"]["ticket_id"]
    shop.browser().post(f"/admin/desk/{ticket_id}/", {"step": "note", "text": SECRET})
    shop.call("POST", "conversations/talk/drafts")
    keep_calendar_of(shop.merchant)
    return {
        "shop_id": branch.pk,
        "shared_id": shared.pk,
        "override_id": own.target_id,
        "document_id": document.pk,
        "collection_id": shop.rows(Document)[1].collection_id,
        "job_id": shop.rows(Job)[0].pk,
        "draft_id": shop.draft(SECRET, f"{SECRET}不外传")["id"],
        "week_id": week.pk,
        "conversation_pk": shop.rows(Conversation)[0].pk,
        "merchant_id": shop.merchant.pk,
        "fact_id": fact.pk,
        "notice_id": notice.target_id,
        "import_id": job.pk,
        "member_id": shop.member("viewer").pk,
        "invitation_id": Invitation.objects.filter(merchant=shop.merchant).get().pk,
        "key_id": ApiKey.find(shop.keys["bot"]).pk,
        "article_id": article.pk,
        "category_id": article.category_id,
        "change_id": waiting["change_id"],
        "change_set_id": shop.waiting()[0].pk,
        "turn_id": shop.ask(SECRET, key="test")["turn_id"],
        "ticket_id": ticket_id,
        "channel_id": channel.pk,
        "conversation_id": "talk",
        "customer_id": "customer",
    }


def address(name, ids):
    ids = ids | ({"article_id": ids["shared_id"]} if name == "admin:override" else {})
    return reverse(name, kwargs={argument: ids[argument] for argument in ROUTES[name]})


def undone(request, *arguments):
    with transaction.atomic():
        response = request(*arguments)
        transaction.set_rollback(True)
    return response


def assert_kept_out(name, response):
    assert CHAIN_SECRET not in response.content.decode(errors="ignore")
    assert response.status_code == 404 if ROUTES[name] else response.status_code < 500


def assert_other_shop_kept_out(name, response):
    text = response.content.decode(errors="ignore")
    if response.content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(response.content))
        text = html.unescape(b"".join(map(archive.read, archive.namelist())).decode())
    assert SECRET not in text and "ours号店" not in text
    names_a_row = ROUTES[name] and name != "admin:enter"
    assert response.status_code in (403, 404) if names_a_row else response.status_code < 500


def test_every_route_has_a_case():
    assert set(ROUTES) == set(CASES) | PUBLIC | ACCOUNT | BY_TOKEN


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if isinstance(case, Page)])
def test_page(name, ids, shop, rival):
    case, url = CASES[name], address(name, ids)
    browsers = {role: shop.browser(role) for role in Role.values}
    for method, allowed in (("get", case.get), ("post", case.post)):
        if allowed is None:
            continue
        body = case.body if method == "post" else {"q": "秘方"} if name == "admin:ask" else {}
        for role, browser in browsers.items():
            status = undone(getattr(browser, method), url, body).status_code
            assert status in ((200, 302) if role in allowed else (403,)), (method, role, status)
        assert getattr(Client(), method)(url, body).url.startswith("/admin/login/")
        assert_kept_out(name, undone(getattr(rival.browser(), method), url, body))
        assert_other_shop_kept_out(name, undone(getattr(shop.browser("other"), method), url, body))
        assert undone(getattr(shop.browser("ours"), method), url, body).status_code in (200, 302, 403)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if isinstance(case, Api)])
def test_api_route(name, ids, shop, rival):
    case, url = CASES[name], address(name, ids)
    for method, body in case.methods.items():
        for kind in KeyKind.values:
            status = undone(shop.call, method, url, body, kind).status_code
            assert status in ((200, 201, 202, 204) if kind in case.keys else (403,)), (method, kind, status)
        assert shop.browser().generic(method, url).status_code == (403 if name == "dify" else 401)
        assert_kept_out(name, undone(rival.call, method, url, body, min(case.keys)))
        assert_other_shop_kept_out(name, undone(shop.call, method, url, body, "other"))


@pytest.mark.parametrize("name", sorted(PUBLIC | ACCOUNT))
def test_routes_outside_merchants_show_no_merchants_data(name, ids, client):
    response = client.get(reverse(name), follow=True)
    assert response.status_code == 200
    assert CHAIN_SECRET not in response.content.decode()


def test_someone_with_no_membership_sees_nothing(ids, client):
    client.force_login(UserFactory(), "django.contrib.auth.backends.ModelBackend")
    response = client.get(address("admin:article", ids), follow=True)
    assert response.request["PATH_INFO"] == reverse("admin:switch")
    assert CHAIN_SECRET not in response.content.decode()


def test_raw_sql_sees_nothing_of_another_merchant(ids, shop, rival):
    def count(table):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM {table} WHERE merchant_id = %s", [shop.merchant.pk])
            return cursor.fetchone()[0]

    for table in (model._meta.db_table for model in merchant_models() if model._meta.label not in DIRECTORY):
        with shop.inside():
            assert count(table), f"{table} needs a row in the fixture"
        with rival.inside():
            assert count(table) == 0, table
        assert count(table) == 0, table


def test_raw_sql_in_one_shop_sees_nothing_of_another(ids, shop):
    def tables_with_the_secret(role):
        tables = [model._meta.db_table for model in merchant_models() if model._meta.label not in DIRECTORY]
        with inside(shop.actor(role).merchant), connection.cursor() as cursor:
            cursor.execute(
                " UNION ".join(f"SELECT '{t}' FROM {t} t WHERE t::text LIKE '%{SECRET}%'" for t in tables)
            )
            return {table for (table,) in cursor.fetchall()}

    assert len(tables_with_the_secret("ours")) > 20
    assert tables_with_the_secret("other") == set()


def test_the_tables_without_row_security_are_a_short_named_list(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace "
            "AND NOT (relrowsecurity AND relforcerowsecurity)"
        )
        open_tables = {
            name for (name,) in cursor.fetchall() if not name.startswith(("django_", "auth_", "axes_"))
        }
    assert open_tables == {
        f"tenants_{name}"
        for name in ("merchant", "user", "membership", "apikey", "invitation", "ratewindow", "tally")
    }


def test_raw_sql_cannot_write_into_another_merchant(ids, shop, rival):
    with pytest.raises(ProgrammingError, match="row-level security"), rival.inside():
        Activity.objects.create(merchant=shop.merchant, actor="x", deed="entered")
    with rival.inside():
        assert Article.objects.update(content="x") == Change.objects.all().delete()[0] == 0
    assert shop.rows(Article)[1].content == SECRET


def test_a_foreign_key_cannot_cross_merchants(ids, rival):
    with pytest.raises(IntegrityError, match="same_merchant"), rival.inside():
        Category.objects.create(name="child", parent_id=ids["category_id"])
        connection.check_constraints()
