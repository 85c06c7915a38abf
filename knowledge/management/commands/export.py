from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from knowledge.article_format import ArticleFields
from knowledge.exchange import json_files
from knowledge.models import Article
from knowledge.tenants.commands import MerchantCommand
from knowledge.tenants.scope import inside


class Command(MerchantCommand):
    help = "Write a merchant's articles in a form that `import` reads back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=["jsonl"], default="jsonl")
        parser.add_argument("-o", "--output", type=Path, metavar="PATH")

    def handle(self, *, merchant: str, output: Path | None, **options: Any) -> None:
        with inside(self.operator_of(merchant).merchant):
            articles = Article.objects.select_related("category__parent").order_by("pk")
            data = json_files.write(ArticleFields(articles, many=True).data)
        if output:
            output.write_bytes(data)
        else:
            self.stdout.write(data.decode(), ending="")
