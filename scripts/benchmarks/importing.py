"""Times an import against the first release's, and measures how reading grows with rows and pages.

.venv/bin/python -m scripts.benchmarks.importing

It needs the release's commit in the clone. Each side runs in a process and a database of its own.
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import csv
import io
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from docx import Document
from openpyxl import Workbook
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from scripts.benchmarks import harness
from scripts.releases.installation import clean_environment

RELEASE = "e473dd1"
SIZES = (10, 500, 5000)  # The first warms up.
# It runs inside either version, so it uses only what both have.
TIMED_IMPORTS = """
import io, json, time
from django.core.management import call_command
times = []
for number, path in enumerate({paths!r}):
    call_command("merchant", "create", f"shop{{number}}", stdout=io.StringIO())
    start = time.perf_counter()
    call_command("import", path, f"--merchant=shop{{number}}", "--approve", stdout=io.StringIO())
    times.append(1000 * (time.perf_counter() - start))
print(json.dumps(times))
"""


def table(size: int) -> list[list[str]]:
    rows = [
        [row["key"], row["category"], row["title"], "|".join(row["synonyms"]), row["content"]]
        for row in harness.articles(size)
    ]
    return [["key", "分类", "标准问", "相似问", "答案"], *rows]


def import_times(code: Path, paths: list[str]) -> list[float]:
    with TemporaryDirectory() as home:
        Path(home).chmod(0o755)
        command = [sys.executable, "-c", "from config.cli import main; main()", "shell", "-v0", "-c"]
        finished = subprocess.run(
            [*command, TIMED_IMPORTS.format(paths=paths)],
            cwd=code,
            env=clean_environment() | {"PYTHONPATH": str(code), "SHOPKB_HOME": home},
            stdout=subprocess.PIPE,
            check=True,
        )
    return json.loads(finished.stdout.splitlines()[-1])


def compare_with_release(folder: Path) -> None:
    paths = [str(folder / f"{size}.csv") for size in SIZES]
    for path, size in zip(paths, SIZES, strict=True):
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(table(size))
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=harness.ROOT, stdout=subprocess.PIPE, check=True
    )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    _warm_up, small, large = import_times(harness.ROOT, paths)
    [_warm_up, released] = import_times(folder, [paths[0], paths[-1]])
    harness.report("5,000 rows / 500", [large], [small], 12)
    harness.report("5,000 rows / the release", [large], [released], 1 / 3)


def workbook(size: int, file: io.BytesIO) -> None:
    book = Workbook()
    for row in table(size):
        book.active.append(row)
    book.save(file)


def word(size: int, file: io.BytesIO) -> None:
    document = Document()
    for *_rest, title, _synonyms, content in table(size):
        document.add_paragraph().add_run(title).bold = True
        document.add_paragraph(content, style="List Number")
    document.save(file)


def pdf(size: int, file: io.BytesIO) -> None:
    """Draw ten answers on a page, in two columns under a running header."""
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(file)
    for number, (*_rest, title, _synonyms, content) in enumerate(table(size)[1:]):
        canvas.setFont("STSong-Light", 11)
        lines = [f"{title}？", *(content[start : start + 20] for start in range(0, 100, 20))]
        for offset, line in enumerate(lines):
            canvas.drawString(50 + 260 * (number % 10 // 5), 730 - 120 * (number % 5) - 16 * offset, line)
        if number % 10 == 9:
            canvas.drawString(50, 810, f"手册 第{number // 10 + 1}页")
            canvas.showPage()
    canvas.save()


def reading_time(name: str, make: Callable[[int, io.BytesIO], None], size: int) -> float:
    from knowledge.files import readers

    file = io.BytesIO()
    make(size, file)
    return min(harness.milliseconds(readers.read, name, file.getvalue()) for _attempt in range(3))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        compare_with_release(Path(scratch))
    with harness.scratch_home():
        for name, make in (("a.xlsx", workbook), ("a.docx", word), ("a.pdf", pdf)):
            times = [reading_time(name, make, size) for size in SIZES[1:]]
            harness.report(f"Reading {name}: 5,000 answers / 500", times[1:], times[:1], 12)
