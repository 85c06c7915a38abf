"""Seeds a single shop whose background work still waits, as no worker runs."""

import json
from typing import Any

from scripts.releases import samples
from scripts.releases.clients import Api, Browser, checked
from scripts.releases.installation import Installation

SLUG = "noodles"
# A smaller file is saved, or checked, at once instead of by the worker.
ROWS_TO_SAVE = 201
ROWS_TO_CHECK = 20
SENTENCES_TO_CHECK = 200


def seed(installation: Installation) -> dict[str, Any]:
    """Return what the finished work must have made."""
    created = json.loads(installation.run("merchant", "create", SLUG, "--name=样例面馆", "--json"))
    owner = Browser(installation.address).log_in(created["owner"])
    manage = Api(installation.address, created["keys"]["manage"])
    manage.post("articles", key="spice", title="可以不要辣吗", content="所有面都可以免辣，下单时备注即可。")

    # Drafts wait for a language model only where the merchant allows one.
    installation.run("merchant", "set", SLUG, "--ai-consent")
    manage.post("drafts/batch", drafts=[{"title": "加面", "content": "加一份面2元，汤可以免费续。"}])
    owner.post("/admin/categories/tags/", {"limit": 10})
    document = ("后厨.txt", "面汤每两小时换一次。".encode())
    checked(manage.send("POST", "documents", files={"file": document}))

    long_sheet = ("long.csv", samples.sheet("long", ROWS_TO_SAVE, sentences=1))
    saving = owner.post("/admin/moving/", {}, files={"file": long_sheet}).url.path
    owner.post(saving, {"step": "confirm"})
    heavy_sheet = ("heavy.csv", samples.sheet("heavy", ROWS_TO_CHECK, SENTENCES_TO_CHECK))
    owner.post("/admin/moving/", {}, files={"file": heavy_sheet})
    return {
        "key": created["keys"]["manage"],
        "document": document[0],
        "saved": {"prefix": "long-", "rows": ROWS_TO_SAVE},
        "checked": {"rows": ROWS_TO_CHECK},
    }
