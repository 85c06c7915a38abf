"""Writes to the facts that answers quote."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.changes import Edit, ProposalResult, lock_knowledge, propose
from knowledge.models import ChangeSource, Fact
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.text import placeholders

MAX_NAME = 30
MAX_VALUE = 200
MAX_FACTS = 50


def check_facts(values: Mapping[str, str]) -> None:
    check_fact_count(len(values))
    for name, value in values.items():
        if not _is_valid_name(name):
            raise UserError(
                f"{name[:MAX_NAME]}: {_('The name of a shop detail is 1 to 30 characters, without braces.')}"
            )
        if len(value) > MAX_VALUE or placeholders.names_in(value):
            raise UserError(f"{name}: {_('A shop detail is at most 200 characters, without double braces.')}")


def _is_valid_name(name: str) -> bool:
    """Say whether the name is short enough, and reads back unchanged when an answer quotes it."""
    return 0 < len(name) <= MAX_NAME and placeholders.names_in("{{" + name + "}}") == [name]


def check_fact_count(count: int) -> None:
    if count > MAX_FACTS:
        raise UserError(_("A shop takes at most 50 shop details at a time, and this has %d.") % count)


@transaction.atomic
def set_facts(
    values: Mapping[str, str],
    shop_id: int | None,
    *,
    by: Actor,
    door: ChangeSource,
    base_version: int | None = None,
) -> ProposalResult:
    """Propose values for a shop's facts, or for head office's. An empty value means that there is none."""
    check_facts(values)
    lock_knowledge(by.merchant)
    known = {fact.name: fact for fact in Fact.objects.filter(shop=shop_id, name__in=values)}
    edits = []
    for name, value in values.items():
        if fact := known.get(name):
            edits.append(Edit(Fact, {"value": value}, fact.pk, base_version or fact.version))
        else:
            edits.append(Edit(Fact, {"name": name, "value": value, "shop_id": shop_id}))
    return propose(edits, by=by, door=door)
