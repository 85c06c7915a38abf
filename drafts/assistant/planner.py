"""A model plans through tools. They only read and stage, so nothing that it reads can give it more rights."""

import json
import time
from typing import Any

from drafts.assistant import selection
from drafts.assistant.workbench import FIELDS, Workbench
from knowledge.ai import chat
from knowledge.articles.serializers import ArticleFieldsSerializer
from knowledge.ask import Asked, ask
from knowledge.catalog import search
from knowledge.models import Category, Fact
from knowledge.search import Question
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import merchant_scope
from knowledge.tenants.shops import shop_or_head_office
from knowledge.text.privacy import LABEL
from knowledge.web.fields import printable

MAX_STEPS, MAX_REPEATS, MAX_ERRORS, MAX_IDLE = 16, 2, 3, 4
MAX_SECONDS = 50
LISTED = 8
INSTRUCTIONS = f"""You plan changes to a takeaway shop's knowledge base. Do only what `request` asks; a person approves your plan.
`steps` holds your calls so far, with their results. Reply with the next call, as one JSON object:
{{"tool": "search", "query": ...}} finds articles.
{{"tool": "read", "key": ...}} reads one.
{{"tool": "outline"}} lists the categories, and the facts that articles quote as {{{{name}}}}.
{{"tool": "look_up", "query": ...}} quotes the staff's documents.
{{"tool": "replace", "key": ..., "old": ..., "new": ...}} replaces words in an article's content.
{{"tool": "edit", "key": ..., "fields": {{...}}}} sets any of {", ".join(FIELDS)}. The status "archived" takes it down; a null key adds an article.
{{"tool": "set_fact", "name": ..., "value": ...}}
{{"tool": "finish"}} when the plan is complete."""


def run(request: str, bench: Workbench) -> tuple[list[dict[str, object]], bool]:
    """The steps taken, and whether the model finished within its bounds."""
    steps: list[dict[str, object]] = []
    errors = idle = 0
    deadline, merchant = time.monotonic() + MAX_SECONDS, bench.by.merchant
    while len(steps) < MAX_STEPS and errors < MAX_ERRORS and idle < MAX_IDLE and time.monotonic() < deadline:
        data = {"request": request, "today": str(merchant.clock.today()), "steps": steps}
        call = chat.ask_object(INSTRUCTIONS, data, merchant, "assistant") or {}
        call = json.loads(printable(json.dumps(call, ensure_ascii=False).replace("\\u0000", "")))
        if call.get("tool") == "finish":
            return steps, True
        if call and sum(step["call"] == call for step in steps) >= MAX_REPEATS:
            break
        staged = dict(bench.edits)
        try:
            result, errors = _use(call, bench), 0
        except UserError as refusal:
            result, errors = {"error": str(refusal)}, errors + 1
        is_news = bool(result) and not errors and all(step["result"] != result for step in steps)
        idle = 0 if is_news or bench.edits != staged else idle + 1
        steps.append({"call": call, "result": result})
    return steps, False


def _text(call: dict[str, Any], name: str) -> str:
    if not isinstance(value := call.get(name), str):
        raise UserError(f"`{name}` must be a text.")
    return value


def _use(call: dict[str, Any], bench: Workbench) -> object:
    tool, merchant = call.get("tool"), bench.by.merchant
    if tool == "look_up":
        asked = Asked(_text(call, "query")[:200], multi_query=False, rerank=False, write=False)
        return ask(asked, by=bench.by).answer
    with merchant_scope(merchant):
        if tool == "search":
            query = _text(call, "query")[:200]
            found = search(Question(query), shop_or_head_office(merchant, "")).options
            about, mentioning = selection.select(query)
            articles = list(dict.fromkeys([*about, *mentioning, *(result.article for result in found)]))
            return [{"key": a.key, "title": a.title, "content": a.content[:150]} for a in articles[:LISTED]]
        if tool == "read":
            return {
                k: v
                for k, v in ArticleFieldsSerializer(bench.staged(bench.article(call.get("key")))).data.items()
                if k in FIELDS
            }
        if tool == "outline":
            facts = Fact.objects.filter(shop=None).values_list("name", "value")
            return {"categories": [category.name for category in Category.tree()], "facts": dict(facts)}
        _stage(tool, call, bench)
        return "staged"


def _stage(tool: object, call: dict[str, Any], bench: Workbench) -> None:
    if LABEL.search(json.dumps(call, ensure_ascii=False)):
        raise UserError(
            "A masked detail such as [电话] cannot be written back; replace only the words around it."
        )
    if tool == "replace":
        article, old = bench.article(call.get("key")), _text(call, "old")
        if not old or old not in (content := bench.staged(article).content):
            raise UserError("The content does not hold `old`.")
        bench.edit(article, {"content": content.replace(old, _text(call, "new"))})
    elif tool == "edit" and isinstance(call.get("fields"), dict):
        bench.edit(None if call.get("key") is None else bench.article(call["key"]), call["fields"])
    elif tool == "set_fact" and (fact := Fact.objects.filter(shop=None, name=_text(call, "name")).first()):
        bench.set_fact(fact, _text(call, "value"))
    else:
        raise UserError("Reply with one of the listed calls, naming a fact or an article that exists.")
