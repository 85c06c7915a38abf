"""What the benchmarks share."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path
from typing import Any

import httpx
from django.conf import settings
from django.core.management import call_command

from config.cli import started
from config.runtime.postgres import free_port

ROOT = Path(__file__).parent.parent.parent


@contextmanager
def scratch_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SHOPKB_HOME": folder, "SHOPKB_RATE_LIMIT": "1000000"}
        with started():
            yield


def labelled(name: str) -> list[dict[str, Any]]:
    paths = sorted((ROOT / "tests" / "labelled").glob(f"*/{name}.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def articles(count: int) -> list[dict[str, Any]]:
    """The labelled shops' articles; past their number, each again about some other dish."""
    originals, chance = labelled("articles"), random.Random(1)
    letters = "".join(article["content"] for article in originals)
    made = []
    for number in range(count):
        article = originals[number % len(originals)]
        dish = "".join(chance.sample(letters, 3)) if number >= len(originals) else ""
        texts = {name: dish + article[name] for name in ("title", "content")}
        made.append(
            article | texts | {"key": f"k{number}", "synonyms": [dish + s for s in article["synonyms"]]}
        )
    return made


@contextmanager
def vault(notes: int) -> Iterator[Path]:
    """Linked notes of ten sections each, mixed from the labelled shops' answers and made-up names."""
    answers, chance = [article["content"] for article in labelled("articles")], random.Random(notes)
    letters = sorted(set(re.findall("[\u4e00-\u9fff]", "".join(answers))))
    names = ["".join(chance.sample(letters, 4)) for _ in range(notes)]
    with tempfile.TemporaryDirectory() as folder:
        for number, name in enumerate(names):
            sections = [
                f"## 第{section}节\n\n{''.join(chance.sample(letters, 6))}：{''.join(chance.sample(answers, 2))}"
                for section in range(10)
            ]
            path = Path(folder) / f"{number % 100}" / f"{name}.md"
            path.parent.mkdir(exist_ok=True)
            links = " ".join(f"[[{other}]]" for other in chance.sample(names, 3))
            path.write_text("\n\n".join([f"---\ntags: [笔记]\n---\n# {name}", *sections, links]))
        yield Path(folder)


def ingest(folder: Path, slug: str) -> None:
    call_command("ingest", folder, f"--merchant={slug}", stderr=StringIO())


@contextmanager
def web_server(application: str = "config.wsgi:application") -> Iterator[tuple[httpx.Client, int]]:
    """A client of one real web process, and the id of its parent."""
    port = free_port()
    command = [
        "granian",
        "--interface=wsgi",
        f"--blocking-threads={settings.WEB_THREADS}",
        "--no-log",
        f"--port={port}",
        application,
    ]
    with subprocess.Popen([sys.executable, "-m", *command], cwd=ROOT, stderr=subprocess.DEVNULL) as server:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client:
                for _ in range(300):
                    with suppress(httpx.TransportError):
                        client.get("/healthz")
                        break
                    time.sleep(0.1)
                yield client, server.pid
        finally:
            server.terminate()


def open_merchant(slug: str, size: int = 0) -> dict[str, str]:
    """With that many articles. Returns the headers that carry its manage key."""
    call_command("merchant", "create", slug, "--json", stdout=(output := StringIO()))
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        json.dump(articles(size), file)
        file.flush()
        if size:
            call_command("import", file.name, f"--merchant={slug}", "--approve", stdout=StringIO())
    return {"Authorization": f"Bearer {json.loads(output.getvalue())['keys']['manage']}"}


def peak_megabytes(server_pid: int) -> int:
    children = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().split()
    status = "".join(Path(f"/proc/{child}/status").read_text() for child in children)
    return max(map(int, re.findall(r"VmHWM:\s+(\d+)", status))) // 1024


def milliseconds(call: Callable[..., Any], *arguments: Any) -> float:
    before = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - before) * 1000


def report(label: str, times: list[float], against: list[float], target: float | None) -> None:
    value, base = statistics.median(times), statistics.median(against)
    print(
        f"{label}: {value:.1f} ms / {base:.1f} ms = {value / base:.3g}"
        + f" (target: at most {target})" * bool(target)
    )
