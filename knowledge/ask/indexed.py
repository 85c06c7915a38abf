"""Searches every channel in one pass, fused and diversified, and again in other words if the evidence is weak."""

import re

from knowledge.ai import chat
from knowledge.ai.endpoint import Failure
from knowledge.ask.confidence import ranked
from knowledge.ask.evidence import Evidence, diversified, merged
from knowledge.ask.inquiry import LONGEST_SECTION, Inquiry, distinct
from knowledge.search import ANSWER_FROM, OFFER_FROM, Keywords, channel_ranks, fuse, trigram_similarities
from knowledge.tenants.scope import merchant_scope

KEPT = 8  # How much evidence a pass keeps.
GRAPH_SEEDS = 5
BEST_WORDED = 3  # So many of the wording channel's best are kept, whatever the other channels say.
MAX_REWORDINGS = 3
LONGEST_REWORDING = 500  # Characters.
REWORDED_CANDIDATES = 5
# Coverage is to passages what the neighbour ranker is to articles.
WEIGHTS = {
    "exact": {"keyword": 1.0, "wording": 1.5, "coverage": 1.0, "trigram": 0.4, "vector": 0.1, "graph": 0.15},
    "meaning": {
        "keyword": 1.0,
        "wording": 1.5,
        "coverage": 0.8,
        "trigram": 0.15,
        "vector": 0.5,
        "graph": 0.2,
    },
    "cause": {"keyword": 1.0, "wording": 1.5, "coverage": 0.8, "trigram": 0.1, "vector": 0.5, "graph": 0.5},
}
REWORDED_WEIGHT = 0.4
_CAUSE = re.compile("为什么|为啥|为何|原因|怎么回事|导致|引起|\\bwhy\\b", re.IGNORECASE)
_EXACT = re.compile(r"""[“「《"].+[”」》"]|[A-Za-z]+-?\d|^\w{1,4}$""")

OTHER_WORDINGS = 'Reword a question for searching a shop\'s notes. Reply with JSON: {"queries": [up to three other wordings, in its language]}'
IMAGINED = 'Write two sentences that a shop\'s notes might hold in answer to the question. Reply with JSON: {"passage": ...}'
REWRITE = 'A search of a shop\'s notes found nothing for this question. Reply with JSON: {"query": the same question in plain, standard words}'
RERANK = 'Reply with JSON: {"relevant": [the numbers of the passages that answer the question, best first; none if none does]}'


def kind_of(question: str) -> str:
    """Return the key of WEIGHTS that suits the question."""
    if _CAUSE.search(question):
        return "cause"
    if _EXACT.search(question):
        return "exact"
    return "meaning"


def gather(inquiry: Inquiry) -> list[Evidence]:
    """Return the evidence for the question, best first."""
    asked = inquiry.asked
    kind = kind_of(asked.query)
    inquiry.note("classify", kind=kind, weights=WEIGHTS[kind])
    found = _search(inquiry, kind, asked.query, _rewordings(inquiry))
    if found and found[0].suffices:
        return found
    if query := rewrite(inquiry):
        return _search(inquiry, kind, query, [])
    return found


def _rewordings(inquiry: Inquiry) -> list[str]:
    """Ask the language model for more texts to search: other wordings, and its guess at the answer."""
    asked = inquiry.asked
    rewordings = []
    if asked.multi_query:
        reply = inquiry.consult("multi_query", OTHER_WORDINGS, {"question": asked.query})
        if reply:
            queries = chat.texts(reply.get("queries"), LONGEST_REWORDING)[:MAX_REWORDINGS]
            inquiry.note("multi_query", tried=queries)
            rewordings += queries
    if asked.hyde:
        reply = inquiry.consult("hyde", IMAGINED, {"question": asked.query})
        if reply:
            guesses = chat.texts([reply.get("passage")], LONGEST_REWORDING)
            inquiry.note("hyde", tried=guesses)
            rewordings += guesses
    return rewordings


def rewrite(inquiry: Inquiry) -> str:
    """Reword the inquiry, by the language model or else by the vocabulary, and return the query to search.

    Return an empty string when there is no other wording.
    """
    reply = inquiry.consult("rewrite", REWRITE, {"question": inquiry.asked.query}) or {}
    written = chat.texts([reply.get("query")])
    keywords = Keywords.of(written[0], inquiry.index.postings) if written else inquiry.keywords
    keywords = keywords.with_equivalents()
    if not (written or keywords.others):
        return ""
    inquiry.note("rewrite", tried=[*written, *keywords.others])
    query = written[0] if written else inquiry.asked.query
    inquiry.reword(keywords, query)
    return query


def _search(inquiry: Inquiry, kind: str, query: str, rewordings: list[str]) -> list[Evidence]:
    """Make one pass: collect each channel's evidence, then fuse, merge and rerank it."""
    weights = dict(WEIGHTS[kind])
    keywords = inquiry.keywords
    with merchant_scope(inquiry.merchant):
        by_keyword = inquiry.by_scores(inquiry.scores(keywords.terms)) or inquiry.containing(keywords.text)
        inquiry.note("keyword", by_keyword, tried=[word.text for word in keywords.words])
        articles = inquiry.among_articles(query)
        inquiry.note("articles", articles)
        by_wording = inquiry.by_wording()
        inquiry.note("wording", by_wording)
        channels = {"keyword": by_keyword, "wording": by_wording, "vector": inquiry.by_meaning()}
        for text in rewordings:
            channel = text + "?"  # The mark keeps it apart from the named channels.
            scores = inquiry.scores(Keywords.of(text, inquiry.index.postings).terms)
            channels[channel] = inquiry.by_scores(scores, REWORDED_CANDIDATES)
            weights[channel] = REWORDED_WEIGHT
        if inquiry.asked.graph:
            seeds = ranked(distinct(*channels.values(), articles))[:GRAPH_SEEDS]
            channels["graph"] = inquiry.by_graph(seeds)
            inquiry.note("graph", channels["graph"])
        varied = diversified(_fused(inquiry, channels, weights), KEPT)
        found = ranked(distinct(varied, by_wording[:BEST_WORDED], articles))
        inquiry.note("fuse", found)
        if inquiry.asked.graph and found:
            found = distinct(found[:1], inquiry.linked_from(found[0]), found)
    found = merged(found, LONGEST_SECTION)
    if inquiry.asked.rerank and found:
        found = rerank(inquiry, found)
    inquiry.note("grade", found[:1], suffices=bool(found and found[0].suffices))
    return found


def _fused(
    inquiry: Inquiry, channels: dict[str, list[Evidence]], weights: dict[str, float]
) -> list[tuple[Evidence, float]]:
    """Return each candidate with one score, from its ranks in the channels, by coverage and by trigrams."""
    candidates = distinct(*channels.values())
    best_sentences = [f"{evidence.context} {evidence.normalised[evidence.best]}" for evidence in candidates]
    similarities = trigram_similarities(inquiry.keywords.text, best_sentences)
    inquiry.note("trigram", compared=len(candidates))
    ranks: dict[str, list[int | None]] = {
        "coverage": channel_ranks(evidence.coverage for evidence in candidates),
        "trigram": channel_ranks(similarities),
    }
    for channel, found in channels.items():
        places = {evidence.key: rank for rank, evidence in enumerate(found, 1)}
        ranks[channel] = [places.get(evidence.key) for evidence in candidates]
    scores = [fuse({name: ranks[name][i] for name in ranks}, weights) for i in range(len(candidates))]
    return list(zip(candidates, scores, strict=True))


def rerank(inquiry: Inquiry, found: list[Evidence]) -> list[Evidence]:
    """Put first the evidence that the language model finds relevant.

    Its choice also grades the evidence, since it can tell a paraphrase from a mere mention.
    """
    shown = dict(enumerate(found[:KEPT], 1))
    passages = [
        {"number": n, "title": evidence.title, "text": evidence.snippet} for n, evidence in shown.items()
    ]
    reply = inquiry.consult("rerank", RERANK, {"question": inquiry.asked.query, "passages": passages})
    if reply is None:
        return found
    numbers = reply.get("relevant")
    if not isinstance(numbers, list) or not all(
        type(number) is int and number in shown for number in numbers
    ):
        inquiry.model_failure = Failure.NONSENSE
        inquiry.note("rerank", unavailable="the language model gave nothing usable")
        return found
    chosen = [shown[number] for number in numbers]
    for evidence in found:
        if any(evidence is other for other in chosen):
            evidence.confidence = max(evidence.confidence, ANSWER_FROM)
        else:
            evidence.confidence = min(evidence.confidence, OFFER_FROM / 2)
    inquiry.note("rerank", chosen)
    return distinct(chosen, found)
