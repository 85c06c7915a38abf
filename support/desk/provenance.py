"""The versions that a reply was made of, each with its author and approver."""

from typing import Any

from knowledge.models import Article, Fact, Notice, Override
from support.models import Turn


def provenance(turn: Turn) -> list[tuple[str, Any]]:
    """Return a (kind, history record) pair for each article, override, fact and notice in a turn's reply."""
    shop_id = turn.conversation.shop_id
    records = []
    for citation in turn.citations.order_by("pk"):
        cited = Article.history.filter(id=citation.article_id, version=citation.version)
        records.append(("article", cited.first()))
        if citation.override_version:
            own = Override.history.filter(
                article=citation.article_id, shop=shop_id, version=citation.override_version
            )
            records.append(("override", own.first()))
    for name, (owner, version) in turn.fact_versions.items():
        records.append(("fact", Fact.history.filter(name=name, shop=owner, version=version).first()))
    for notice in turn.notices:
        records.append(("notice", Notice.history.filter(id=notice["id"], version=notice["version"]).first()))
    return [(kind, record) for kind, record in records if record]
