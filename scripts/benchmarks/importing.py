"""Measures how the time of an import grows with its rows.

.venv/bin/python -m scripts.benchmarks.importing
"""

import csv
from tempfile import NamedTemporaryFile

from django.core.management import call_command

from scripts.benchmarks import harness


def import_time(size: int) -> float:
    harness.open_merchant(f"shop{size}")
    with NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        rows = [
            [row["key"], row["category"], row["title"], "|".join(row["synonyms"]), row["content"]]
            for row in harness.articles(size)
        ]
        csv.writer(file).writerows([["key", "分类", "标准问", "相似问", "答案"], *rows])
        file.flush()
        return harness.milliseconds(call_command, "import", file.name, f"--merchant=shop{size}", "--approve")


if __name__ == "__main__":
    with harness.scratch_home():
        import_time(10)  # To warm up.
        small = import_time(500)
        large = import_time(5000)
    harness.report("5,000 rows / 500", [large], [small], 12)
