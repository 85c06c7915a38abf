from argparse import ArgumentParser
from typing import Any

from knowledge.actions.merchants import open_merchant
from knowledge.tenants import commands


class Command(commands.Command):
    help = "Manage merchants."

    def add_arguments(self, parser: ArgumentParser) -> None:
        create = parser.add_subparsers(required=True).add_parser(
            "create", help="add a merchant, its owner and keys"
        )
        create.add_argument("slug")
        create.add_argument("--name", default="")
        create.add_argument("--template", default="", help="seafood, milk-tea, barbecue or fast-food")
        create.add_argument("--json", action="store_true")

    def handle(self, *, slug: str, name: str, template: str, **options: Any) -> None:
        opened = open_merchant(slug, name, template=template)
        owner = {"username": opened.username, "password": opened.password}
        if options["json"]:
            return self.print_json({"merchant": slug, "owner": owner, "keys": opened.keys})
        self.stdout.write(f"Created {slug}. These are shown only once:")
        for label, value in (owner | {f"{kind} key": key for kind, key in opened.keys.items()}).items():
            self.stdout.write(f"  {label + ':':12} {value}")
