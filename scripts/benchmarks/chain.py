"""Times a head-office edit and an answer, with one shop and with 200.

.venv/bin/python -m scripts.benchmarks.chain
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import random
from collections import defaultdict
from functools import partial

from scripts.benchmarks import harness

QUESTIONS = 300
EDITS = 60


def open_chain(size: int) -> dict[str, str]:
    """Create a chain whose shops each have facts, an override and an article. Return its key's headers."""
    from knowledge.changes import Edit, propose
    from knowledge.models import Article, ChangeSource, Fact, Override
    from knowledge.presets.starters import FACT_EXAMPLES
    from knowledge.tenants.actors import Actor
    from knowledge.tenants.models import Merchant, Shop
    from knowledge.tenants.scope import merchant_scope
    from knowledge.tenants.shops import save_shops

    headers = harness.open_merchant(f"chain{size}", 80)
    operator = Actor.operator(Merchant.objects.get(slug=f"chain{size}"))
    with merchant_scope(operator.merchant):
        Shop.objects.update(code="0")
        save_shops([Shop(code=str(number), name=f"{number}号店") for number in range(1, size)], by=operator)
        edited = Article.objects.get(key="k0")
        edits = []
        for shop, own in zip(Shop.objects.all(), harness.articles(1000)[-size:], strict=True):
            in_shop = {"shop_id": shop.pk}
            edits += [
                Edit(Fact, in_shop | {"name": name, "value": value}) for name, value in FACT_EXAMPLES.items()
            ]
            edits.append(
                Edit(Override, in_shop | {"article_id": edited.pk, "use": "own", "content": "本店{{招牌菜}}"})
            )
            edits.append(
                Edit(Article, in_shop | {name: own[name] for name in ("key", "title", "content", "synonyms")})
            )
        propose(edits, by=operator, door=ChangeSource.IMPORT, approved=True)
    return headers


def main() -> None:
    headers = {size: open_chain(size) for size in (1, 200)}
    chance = random.Random(1)
    questions = [line["query"] for line in chance.sample(harness.labelled("queries"), QUESTIONS)]
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with harness.web_server() as (client, _pid):

        def send(label: str, size: int, method: str, path: str, **body: object) -> None:
            request = partial(client.request, method, f"/api/v1/{path}", json=body, headers=headers[size])
            times[label, size].append(harness.milliseconds(lambda: request().raise_for_status()))

        ids = {}
        for size in headers:
            [article] = client.get("/api/v1/articles?key=k0", headers=headers[size]).json()["results"]
            ids[size] = article["id"]
        for text in questions:
            for size in headers:
                send("An answer", size, "POST", "answer", text=text, shop=str(chance.randrange(size)))
        for version, text in enumerate(questions[:EDITS], 1):
            for size in headers:
                send(
                    "An edit",
                    size,
                    "PATCH",
                    f"articles/{ids[size]}",
                    base_version=version,
                    content=f"推荐{version}号套餐。",
                )
                send("The first answer after an edit", size, "POST", "answer", text=text, shop="0")
    targets = {"An edit": 1.5, "An answer": 1.5, "The first answer after an edit": None}
    for label, target in targets.items():
        harness.report(f"{label}, 200 shops / 1", times[label, 200], times[label, 1], target)


if __name__ == "__main__":
    with harness.scratch_home():
        main()
