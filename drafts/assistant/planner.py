"""Lets a model plan through tools. They only read and stage, so no text that it reads can give it more power."""

import json
import re
import time
from typing import Any

from drafts.assistant import prices, selection
from drafts.assistant.workbench import FIELDS, MAX_EDITS, Workbench
from knowledge.ai import chat
from knowledge.ai.endpoint import Failure, Unavailable
from knowledge.articles.serializers import ArticleFieldsSerializer
from knowledge.ask import Asked, ask
from knowledge.catalog import search
from knowledge.models import Category, Fact, Override, OverrideMode
from knowledge.search import Question
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import open_shops, shop_or_head_office
from knowledge.text.privacy import LABEL
from knowledge.web.fields import printable

MAX_STEPS = 16
MAX_REPEATS = 2  # Of the same call.
MAX_ERRORS = 3  # In a row.
MAX_IDLE = 4  # Steps in a row that neither learn nor stage anything.
MAX_SECONDS = 50
MAX_QUERY = 200  # Characters.
MAX_LISTED = 8
MAX_SHOPS_SHOWN = 60
EXCERPT_LENGTH = 150
INSTRUCTIONS = f"""You plan changes to a takeaway shop's knowledge base. Do all that `request` asks, and nothing else; a person approves your plan.
`steps` holds your calls so far, with their results. Reply with the next call, as one JSON object:
{{"tool": "search", "query": ...}} finds articles.
{{"tool": "read", "key": ...}} reads one.
{{"tool": "outline"}} lists the categories, and the facts that articles quote as {{{{name}}}}.
{{"tool": "look_up", "query": ...}} quotes the staff's documents.
{{"tool": "replace", "key": ..., "old": ..., "new": ...}} replaces words in an article's content.
{{"tool": "edit", "key": ..., "fields": {{...}}}} sets any of {", ".join(FIELDS)}. The status "archived" takes it down; a null key adds an article.
{{"tool": "set_fact", "name": ..., "value": ...}}
{{"tool": "dishes", "query": ...}} finds dishes on the menu, with their prices.
{{"tool": "set_price", "dish": ..., "size": ..., "price": ...}}
In a chain, `read` and `outline` also show the shops' own texts and facts. To change one shop's, add "shop": its code to `replace`, `set_fact` or `set_price`.
{{"tool": "finish"}} when the plan is complete."""


def run(request: str, bench: Workbench) -> tuple[list[dict[str, object]], Failure | None]:
    """Run the model's tool calls. Return the steps taken and, unless it finished with a plan, why not."""
    steps: list[dict[str, object]] = []
    errors = 0
    idle = 0
    deadline = time.monotonic() + MAX_SECONDS
    merchant = bench.by.merchant
    while len(steps) < MAX_STEPS and errors < MAX_ERRORS and idle < MAX_IDLE and time.monotonic() < deadline:
        data = {"request": request, "today": str(merchant.clock.today()), "steps": steps}
        try:
            call = chat.request_object(INSTRUCTIONS, data, merchant, "assistant")
        except Unavailable as error:
            if error.failure != Failure.NONSENSE:
                return steps, error.failure
            call = {}
        call = json.loads(printable(json.dumps(call, ensure_ascii=False).replace("\\u0000", "")))
        if call.get("tool") == "finish":
            return steps, None if bench.edits else Failure.NONSENSE
        if call and sum(step["call"] == call for step in steps) >= MAX_REPEATS:
            break
        edits_before = dict(bench.edits)
        try:
            result = _run_tool(call, bench)
            errors = 0
        except UserError as error:
            result = {"error": str(error)}
            errors += 1
        is_news = bool(result) and not errors and all(step["result"] != result for step in steps)
        if is_news or bench.edits != edits_before:
            idle = 0
        else:
            idle += 1
        steps.append({"call": call, "result": result})
    return steps, Failure.NONSENSE if time.monotonic() < deadline else Failure.SLOW


def _text_argument(call: dict[str, Any], name: str) -> str:
    value = call.get(name)
    if not isinstance(value, str):
        raise UserError(f"`{name}` must be a text.")
    return value


def _run_tool(call: dict[str, Any], bench: Workbench) -> object:
    tool = call.get("tool")
    merchant = bench.by.merchant
    if tool == "look_up":
        asked = Asked(_text_argument(call, "query")[:MAX_QUERY], multi_query=False, rerank=False, write=False)
        return ask(asked, by=bench.by).answer
    with merchant_scope(merchant):
        if tool == "search":
            return _search_articles(_text_argument(call, "query")[:MAX_QUERY], merchant)
        if tool == "read":
            article = bench.staged(bench.article(call.get("key")))
            fields = ArticleFieldsSerializer(article).data
            own_texts = Override.objects.filter(
                article=article.pk, use=OverrideMode.OWN, shop__closed_at=None
            )
            by_shop = dict(own_texts.values_list("shop__code", "content")[:MAX_SHOPS_SHOWN])
            return {name: fields[name] for name in FIELDS} | ({"shops_own_texts": by_shop} if by_shop else {})
        if tool == "outline":
            return _outline()
        if tool == "dishes":
            dishes, others, _size = prices.dishes_named(
                bench, f"所有{_text_argument(call, 'query')[:MAX_QUERY]}"
            )
            return {dish.name: dish.written_prices for dish in (dishes + others)[:MAX_EDITS]}
        bench.shop = _shop_of(call, bench)
        _stage(tool, call, bench)
        return "staged"


def _outline() -> dict[str, object]:
    facts = Fact.objects.filter(shop=None).values_list("name", "value")
    outline: dict[str, object] = {
        "categories": [category.name for category in Category.tree()],
        "facts": dict(facts),
    }
    own = Fact.objects.filter(shop__in=open_shops()).exclude(value="").order_by("shop", "name")
    if by_shop := list(own.values_list("shop__code", "shop__name", "name", "value")[:MAX_SHOPS_SHOWN]):
        outline["shops_own_facts"] = by_shop
    return outline


def _shop_of(call: dict[str, Any], bench: Workbench) -> Shop | None:
    """Return the shop that a call names, or else the actor's only one."""
    if call.get("shop") is None and len(bench.by.merchant.limited_to) != 1:
        return None
    shops = open_shops().filter(code=str(call["shop"])) if call.get("shop") is not None else open_shops()
    if shop := shops.first():
        return shop
    raise UserError("No shop has that code.")


def _search_articles(query: str, merchant: Merchant) -> list[dict[str, str]]:
    found = search(Question(query), shop_or_head_office(merchant, "")).options
    about, mentioning = selection.select(query)
    articles = list(dict.fromkeys([*about, *mentioning, *(result.article for result in found)]))
    return [
        {"key": article.key, "title": article.title, "content": article.content[:EXCERPT_LENGTH]}
        for article in articles[:MAX_LISTED]
    ]


def _stage(tool: object, call: dict[str, Any], bench: Workbench) -> None:
    if LABEL.search(json.dumps(call, ensure_ascii=False)):
        raise UserError(
            "A masked detail such as [电话] cannot be written back; replace only the words around it."
        )
    if tool == "replace":
        article = bench.article(call.get("key"))
        old = _text_argument(call, "old")
        is_for_shop = bench.shop and not article.shop_id
        own = Override.objects.filter(article=article, shop=bench.shop, use=OverrideMode.OWN).first()
        content = bench.staged_values(own or article)["content"]
        if not old or old not in content:
            raise UserError("The content does not hold `old`.")
        content = content.replace(old, _text_argument(call, "new"))
        if is_for_shop and bench.shop:
            bench.set_own_text(article, bench.shop, content)
        else:
            bench.edit(article, {"content": content})
        return
    if tool == "set_price" and re.fullmatch(prices.AMOUNT, str(call.get("price"))):
        prices.set_price(
            bench, _text_argument(call, "dish") + str(call.get("size") or ""), str(call["price"])
        )
        return
    if tool == "edit" and isinstance(call.get("fields"), dict):
        existing = None if call.get("key") is None else bench.article(call["key"])
        bench.edit(existing, call["fields"])
        return
    if tool == "set_fact":
        fact = Fact.objects.filter(shop=None, name=_text_argument(call, "name")).first()
        if fact:
            bench.set_fact(fact, _text_argument(call, "value"))
            return
    raise UserError("Reply with one of the listed calls, naming a fact or an article that exists.")
