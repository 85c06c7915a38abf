"""One pass over every channel, fused and diversified; a second, reworded, if the evidence is weak."""

import re

from knowledge.ai import chat
from knowledge.ask.evidence import Evidence, credit_leader, diversified, merged
from knowledge.ask.inquiry import LONGEST_SECTION, Inquiry, distinct, with_articles
from knowledge.search import ANSWER_FROM, OFFER_FROM, Keywords, channel_ranks, fuse, trigram_similarities
from knowledge.tenants.scope import merchant_scope

KEPT = 8
# Coverage is to passages what the neighbour ranker is to articles.
WEIGHTS = {
    "exact": {"keyword": 1.0, "coverage": 1.0, "trigram": 0.4, "vector": 0.1, "graph": 0.15},
    "meaning": {"keyword": 1.0, "coverage": 0.8, "trigram": 0.15, "vector": 0.5, "graph": 0.2},
    "cause": {"keyword": 1.0, "coverage": 0.8, "trigram": 0.1, "vector": 0.5, "graph": 0.5},
}
REWORDED_WEIGHT = 0.4
_CAUSE = re.compile("为什么|为啥|为何|原因|怎么回事|导致|引起|\\bwhy\\b", re.IGNORECASE)
_EXACT = re.compile(r"""[“「《"].+[”」》"]|[A-Za-z]+-?\d|^\w{1,4}$""")

OTHER_WORDINGS = 'Reword a question for searching a shop\'s notes. Reply with JSON: {"queries": [up to three other wordings, in its language]}'
IMAGINED = 'Write two sentences that a shop\'s notes might hold in answer to the question. Reply with JSON: {"passage": ...}'
REWRITE = 'A search of a shop\'s notes found nothing for this question. Reply with JSON: {"query": the same question in plain, standard words}'
RERANK = 'Reply with JSON: {"relevant": [the numbers of the passages that answer the question, best first; none if none does]}'


def kind_of(question: str) -> str:
    return "cause" if _CAUSE.search(question) else "exact" if _EXACT.search(question) else "meaning"


def gather(inquiry: Inquiry) -> list[Evidence]:
    asked, kind = inquiry.asked, kind_of(inquiry.asked.query)
    inquiry.note("classify", kind=kind, weights=WEIGHTS[kind])
    further = []
    for step, instructions, name in (
        ("multi_query", OTHER_WORDINGS, "queries"),
        ("hyde", IMAGINED, "passage"),
    ):
        if getattr(asked, step) and (said := inquiry.consult(step, instructions, {"question": asked.query})):
            texts = chat.texts(said.get(name) if name == "queries" else [said.get(name)], 500)[:3]
            inquiry.note(step, tried=texts)
            further += texts
    found = _pass(inquiry, kind, asked.query, further)
    if not (found and found[0].suffices) and (query := rewrite(inquiry)):
        found = _pass(inquiry, kind, query, [])
    return found


def rewrite(inquiry: Inquiry) -> str:
    """Rewords the inquiry by the model, or else by the vocabulary. Empty when there is no other wording."""
    said = inquiry.consult("rewrite", REWRITE, {"question": inquiry.asked.query}) or {}
    written = chat.texts([said.get("query")])
    wording = (
        Keywords.of(written[0], inquiry.library.postings) if written else inquiry.wording
    ).with_equivalents()
    if not (written or wording.others):
        return ""
    inquiry.note("rewrite", tried=[*written, *wording.others])
    inquiry.reword(wording)
    return written[0] if written else inquiry.asked.query


def _pass(inquiry: Inquiry, kind: str, query: str, further: list[str]) -> list[Evidence]:
    weights, wording = dict(WEIGHTS[kind]), inquiry.wording
    with merchant_scope(inquiry.merchant):
        lists = {"keyword": inquiry.by_scores(inquiry.scores(wording)) or inquiry.containing(wording.text)}
        inquiry.note("keyword", lists["keyword"], tried=[word.text for word in wording.words])
        articles = inquiry.among_articles(query)
        inquiry.note("articles", articles)
        lists["vector"] = inquiry.by_meaning()
        for text in further:
            lists[text + "?"] = inquiry.by_scores(
                inquiry.scores(Keywords.of(text, inquiry.library.postings)), 5
            )
            weights[text + "?"] = REWORDED_WEIGHT
        if inquiry.asked.graph:
            lists["graph"] = inquiry.by_graph(with_articles(distinct(*lists.values()), articles)[:5])
            inquiry.note("graph", lists["graph"])
        candidates = distinct(*lists.values())
        alike = trigram_similarities(
            wording.text, [f"{e.context} {e.normalised[e.best]}" for e in candidates]
        )
        inquiry.note("trigram", compared=len(candidates))
        ranks: dict[str, list[int | None]] = {
            "coverage": channel_ranks(evidence.coverage for evidence in candidates),
            "trigram": channel_ranks(alike),
        }
        for channel, found in lists.items():
            places = {evidence.key: rank for rank, evidence in enumerate(found, 1)}
            ranks[channel] = [places.get(evidence.key) for evidence in candidates]
        fused = [fuse({name: ranks[name][i] for name in ranks}, weights) for i in range(len(candidates))]
        found = diversified(list(zip(candidates, fused, strict=True)), KEPT)
        credit_leader(found + articles)
        found = with_articles(found, articles)
        inquiry.note("fuse", found)
        if inquiry.asked.graph and found:
            found = distinct(found[:1], inquiry.linked_from(found[0]), found)
    found = merged(found, LONGEST_SECTION)
    found = rerank(inquiry, found) if inquiry.asked.rerank and found else found
    inquiry.note("grade", found[:1], suffices=bool(found and found[0].suffices))
    return found


def rerank(inquiry: Inquiry, found: list[Evidence]) -> list[Evidence]:
    """The model's word also grades the evidence: it knows a paraphrase, and a mere mention."""
    shown = dict(enumerate(found[:KEPT], 1))
    passages = [
        {"number": n, "title": evidence.title, "text": evidence.snippet} for n, evidence in shown.items()
    ]
    said = inquiry.consult("rerank", RERANK, {"question": inquiry.asked.query, "passages": passages})
    if said is None:
        return found
    numbers = said.get("relevant")
    if not isinstance(numbers, list) or not all(
        type(number) is int and number in shown for number in numbers
    ):
        inquiry.note("rerank", unavailable="the language model gave nothing usable")
        return found
    chosen = [shown[number] for number in numbers]
    for evidence in found:
        is_chosen = any(evidence is other for other in chosen)
        evidence.confidence = (
            max(evidence.confidence, ANSWER_FROM) if is_chosen else min(evidence.confidence, OFFER_FROM / 2)
        )
    inquiry.note("rerank", chosen)
    return distinct(chosen, found)
