"""Turns a request into a change set that waits for a person. It never changes an article or a fact."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from drafts.assistant import planner, rules
from drafts.assistant.workbench import Workbench
from knowledge.ai import chat
from knowledge.changes import hold
from knowledge.concurrency.transactions import outside_transaction
from knowledge.models import ChangeSet, ChangeSource
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import merchant_scope

MAX_REQUEST = 500


@dataclass(frozen=True)
class Plan:
    change_set: ChangeSet | None
    remarks: list[str]
    steps: list[dict[str, object]]  # The model's tool calls.


@outside_transaction()
def plan(request: str, *, by: Actor) -> Plan:

    by.require(Permission.EDIT)
    bench, remarks = Workbench(by), []
    steps: list[dict[str, object]] = []
    if chat.is_available(by.merchant):
        steps, is_finished = planner.run(request, bench)
        if not (is_finished and bench.edits):
            # Half a plan looks like a whole one.
            bench, remarks = Workbench(by), [_("AI gave nothing usable, so this was worked out without it.")]
    with merchant_scope(by.merchant):
        try:
            remarks += [] if bench.edits else rules.carry_out(request, bench)
        except UserError as refusal:
            return Plan(None, [*remarks, str(refusal)], steps)
        change_set = hold(
            bench.edits.values(), by=by, door=ChangeSource.ASSISTANT, reason="\n".join([request, *remarks])
        )
    return Plan(
        change_set, remarks if change_set else [*remarks, _("Nothing needs to change for this.")], steps
    )
