"""`shopkb ask` answers a question from a merchant's articles and documents."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.core.management import CommandError

from knowledge.ask import MODES, Asked, ask
from knowledge.ask.serializers import SWITCHES, AskRequestSerializer, AskResponseSerializer
from knowledge.management.base import MerchantCommand
from knowledge.web.fields import one_line


class Command(MerchantCommand):
    help = "Answer a question from a merchant's articles and documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("query")
        parser.add_argument("--mode", choices=["auto", *MODES])
        parser.add_argument("--max-rounds", type=int)
        parser.add_argument("--folder", help="a collection, a folder in one, or a category")
        parser.add_argument("--shop", metavar="CODE")
        for name, text in SWITCHES.items():
            parser.add_argument(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=text)
        parser.add_argument("--json", action="store_true", help="with the trace")

    def handle(self, *, merchant: str, **options: Any) -> None:
        serializer = AskRequestSerializer(
            data={name: value for name, value in options.items() if value is not None}
        )
        if not serializer.is_valid():
            raise CommandError(one_line(serializer.errors))
        answer = ask(Asked(**serializer.validated_data), by=self.operator_of(merchant))
        if options["json"]:
            return self.print_json(AskResponseSerializer(answer).data)
        self.stdout.write(f"{answer.answer}\n\n")
        for number, source in enumerate(answer.sources, 1):
            self.stdout.write(f"[S{number}] {source}")
        self.stdout.write(f"Mode: {answer.mode}. Confidence: {answer.confidence:.2f}.")
