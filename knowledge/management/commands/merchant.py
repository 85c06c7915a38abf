"""`shopkb merchant` creates, exports, imports or deletes a merchant, or sets what it may use."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse

from knowledge.management import base
from knowledge.onboarding.merchants import open_merchant
from knowledge.onboarding.moving.arrival import import_merchant
from knowledge.presets.starters import templates
from knowledge.tenants import offboarding
from knowledge.tenants.actions import change_settings
from knowledge.tenants.scope import merchant_scope

AI_BUDGET_LIMIT = 10**15


def _join_link(token: str) -> str:
    return settings.LINK_URL + reverse("join", args=[token])


class Command(base.Command):
    help = "Create, export, import or delete a merchant, or set what it may use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="add a merchant, its owner and keys")
        create.add_argument("slug")
        create.add_argument("--name", default="")
        create.add_argument("--template", default="", help=", ".join(templates()))
        create.add_argument("--json", action="store_true")
        change = actions.add_parser("set", help="set a merchant's use of models")
        change.add_argument("slug")
        change.add_argument("--vectors", dest="uses_vectors", action=BooleanOptionalAction)
        change.add_argument("--written-replies", dest="writes_replies", action=BooleanOptionalAction)
        change.add_argument(
            "--ai-consent", action=BooleanOptionalAction, help="the merchant has agreed to it"
        )
        change.add_argument("--ai-budget", type=int, metavar="TOKENS", help="tokens a month")
        export = actions.add_parser("export", help="write all its data to a zip of JSON Lines files")
        export.add_argument("slug")
        export.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        moving = actions.add_parser("import", help="create a merchant from its export, with its history")
        moving.add_argument("file", type=Path)
        moving.add_argument("--slug", default="", help="by default, the one that it had")
        moving.add_argument("--json", action="store_true")
        delete = actions.add_parser("delete", help="delete it with all its data, for good")
        delete.add_argument("slug")
        delete.add_argument("--yes", action="store_true", help="confirm it")

    def handle(self, *, action: str, **options: Any) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "create": self.create,
            "set": self.change,
            "export": self.export,
            "import": self.move_in,
            "delete": self.delete,
        }
        handlers[action](**options)

    def export(self, *, slug: str, output: Path, **options: Any) -> None:
        merchant = base.MerchantCommand.operator_of(slug).merchant
        output.touch(0o600)
        with output.open("wb") as file:
            offboarding.export(merchant, file)
        self.stdout.write(f"Exported {slug} to {output}.")

    def move_in(self, *, file: Path, slug: str, **options: Any) -> None:
        with file.open("rb") as opened:
            arrival = import_merchant(opened, slug)
        links = {name: _join_link(token) for name, token in arrival.invitations.items()}
        if options["json"]:
            return self.print_json(
                {
                    "merchant": arrival.merchant.slug,
                    "keys": arrival.keys,
                    "invitations": links,
                    "renamed": arrival.renamed,
                    "not_moved": arrival.not_moved,
                }
            )
        self.stdout.write(f"Imported {arrival.merchant.slug}. These are shown only once:")
        for kind, key in arrival.keys.items():
            self.stdout.write(f"  {kind + ' key:':12} {key}")
        self.stdout.write("Send each member their link, to choose a password:")
        for name, link in links.items():
            self.stdout.write(f"  {name}: {link}")
        for old, new in arrival.renamed.items():
            self.stdout.write(f"The username {old} is taken here, so that member is now {new}.")
        if arrival.not_moved:
            counts = ", ".join(f"{count} {name}" for name, count in arrival.not_moved.items())
            self.stdout.write(f"Not moved, since an export holds no secrets: {counts}.")

    def delete(self, *, slug: str, yes: bool, **options: Any) -> None:
        merchant = base.MerchantCommand.operator_of(slug).merchant
        if not yes:
            raise CommandError(f"this deletes {merchant} with all its data, for good; to go on, add --yes.")
        offboarding.delete(merchant)
        self.stdout.write(f"Deleted {slug}.")

    def create(self, *, slug: str, name: str, template: str, **options: Any) -> None:
        opened = open_merchant(slug, name, template=template)
        owner = {"username": opened.username, "password": opened.password}
        link = _join_link(opened.invitation)
        if options["json"]:
            return self.print_json(
                {"merchant": slug, "owner": owner, "keys": opened.keys, "invitation": link}
            )
        self.stdout.write(f"Created {slug}. These are shown only once:")
        credentials = owner | {f"{kind} key": key for kind, key in opened.keys.items()}
        for label, value in credentials.items():
            self.stdout.write(f"  {label + ':':12} {value}")
        self.stdout.write(f"Or send the owner this link, to choose her own password:\n  {link}")

    def change(self, *, slug: str, **options: Any) -> None:
        operator = base.MerchantCommand.operator_of(slug)
        names = ("uses_vectors", "writes_replies", "ai_consent", "ai_budget")
        if not 0 <= (options["ai_budget"] or 0) < AI_BUDGET_LIMIT:
            raise CommandError("--ai-budget must be a number of tokens, 0 or more.")
        with merchant_scope(operator.merchant):
            change_settings({name: options[name] for name in names if options[name] is not None}, by=operator)
        self.print_json({name: getattr(operator.merchant, name) for name in names})
