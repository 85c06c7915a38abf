"""The demo seafood shop, loaded once."""

import json
import sys
from pathlib import Path

from analytics.tasks import keep_calendar_of
from config.runtime import demo_chain, home, sample_traffic
from knowledge.changes import Edit, propose
from knowledge.concurrency.transactions import private_transaction
from knowledge.menu import readers
from knowledge.menu.importer import import_menu
from knowledge.models import Article, ChangeSource, Fact, Status
from knowledge.onboarding.merchants import open_merchant
from knowledge.presets.starters import FACT_EXAMPLES
from knowledge.tenants.actions import issue_key
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import ApiKey, KeyKind, Merchant, User
from knowledge.tenants.scope import merchant_scope

SLUG = "demo"
MENU = Path(__file__).with_name("demo_menu.csv")  # Model-written.
CHAIN_TRAFFIC_DAYS = 6


def ensure(folder: Path) -> dict[str, str]:
    """Create the demo if it is missing, and return its login and bot key.

    The database holds only hashes, so a private file keeps them.
    """
    path = folder / "demo.json"
    merchant = Merchant.objects.filter(slug=SLUG).first()
    if merchant is None:
        access = create()
    else:
        access = json.loads(path.read_text()) if path.exists() else {"username": SLUG}
        user = User.objects.filter(username=access["username"]).first()
        if user is None or not user.check_password(access.get("password", "")):
            access["password"] = ""
        if not ApiKey.find(access.get("key", "")):
            with merchant_scope(merchant):
                access["key"] = issue_key(KeyKind.BOT, by=Actor.operator(merchant))
    home.write_private(path, json.dumps(access))
    return access


@private_transaction()
def create() -> dict[str, str]:
    """Create the demo shop and chain with their sample traffic, and return the login and bot key."""
    print("Loading the demo shop (once)...", file=sys.stderr)
    opened = open_merchant(SLUG, "海港夜宵海鲜（演示）", template="seafood")
    with merchant_scope(opened.merchant):
        edits = [Edit(Fact, {"name": name, "value": value}) for name, value in FACT_EXAMPLES.items()]
        edits += [Edit.of(article, status=Status.PUBLISHED) for article in Article.objects.all()]
        propose(edits, by=Actor.operator(opened.merchant), door=ChangeSource.TEMPLATE, approved=True)
        rows = readers.read_file(MENU.name, MENU.read_bytes()).rows
        import_menu(rows, by=Actor.operator(opened.merchant), source=MENU.name, approved=True)
    traffic_days = {opened.merchant: sample_traffic.DAYS}
    if not Merchant.objects.filter(slug=demo_chain.SLUG).exists():
        chain = demo_chain.create(User.objects.get(username=opened.username))
        traffic_days[chain] = CHAIN_TRAFFIC_DAYS
    for merchant, days in traffic_days.items():
        merchant.uses_vectors = False  # Not saved. Loading the demo should not wait for a model.
        sample_traffic.generate(merchant, days)
        keep_calendar_of(merchant)
    return {"username": opened.username, "password": opened.password, "key": opened.keys[KeyKind.BOT]}
