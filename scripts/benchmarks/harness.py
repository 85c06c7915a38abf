"""What the benchmarks share: a scratch installation, made-up data, a web server and timing."""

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
    """Set Django up on a temporary data folder for the block."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SHOPKB_HOME": folder, "SHOPKB_RATE_LIMIT": "1000000"}
        with started():
            yield


def labelled(name: str) -> list[dict[str, Any]]:
    """Return the lines of the file with this name from every labelled set."""
    paths = sorted((ROOT / "tests" / "labelled").glob(f"*/{name}.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def articles(count: int) -> list[dict[str, Any]]:
    """Return the labelled shops' articles. When they run out, repeat them about made-up dishes."""
    originals = labelled("articles")
    chance = random.Random(1)
    letters = "".join(article["content"] for article in originals)
    made = []
    for number in range(count):
        article = originals[number % len(originals)]
        dish = "".join(chance.sample(letters, 3)) if number >= len(originals) else ""
        texts = {name: dish + article[name] for name in ("title", "content")}
        synonyms = [dish + synonym for synonym in article["synonyms"]]
        made.append(article | texts | {"key": f"k{number}", "synonyms": synonyms})
    return made


@contextmanager
def vault(notes: int) -> Iterator[Path]:
    """Yield a folder of linked notes, each with ten sections of labelled answers and made-up names."""
    answers = [article["content"] for article in labelled("articles")]
    chance = random.Random(notes)
    letters = sorted(set(re.findall("[\u4e00-\u9fff]", "".join(answers))))
    names = ["".join(chance.sample(letters, 4)) for _ in range(notes)]
    with tempfile.TemporaryDirectory() as folder:
        for number, name in enumerate(names):
            sections = []
            for section in range(10):
                subject = "".join(chance.sample(letters, 6))
                body = "".join(chance.sample(answers, 2))
                sections.append(f"## 第{section}节\n\n{subject}：{body}")
            path = Path(folder) / f"{number % 100}" / f"{name}.md"
            path.parent.mkdir(exist_ok=True)
            links = " ".join(f"[[{other}]]" for other in chance.sample(names, 3))
            path.write_text("\n\n".join([f"---\ntags: [笔记]\n---\n# {name}", *sections, links]))
        yield Path(folder)


def ingest(folder: Path, slug: str) -> None:
    call_command("ingest", folder, f"--merchant={slug}", stderr=StringIO())


@contextmanager
def web_server(application: str = "config.wsgi:application") -> Iterator[tuple[httpx.Client, int]]:
    """Run one real web process, and yield a client of it and the id of its parent process."""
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
                _wait_until_listening(client)
                yield client, server.pid
        finally:
            server.terminate()


def _wait_until_listening(client: httpx.Client) -> None:
    for _ in range(300):
        with suppress(httpx.TransportError):
            client.get("/healthz")
            return
        time.sleep(0.1)


def open_merchant(slug: str, size: int = 0) -> dict[str, str]:
    """Create a merchant with `size` articles, and return the headers that carry its manage key."""
    output = StringIO()
    call_command("merchant", "create", slug, "--json", stdout=output)
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        json.dump(articles(size), file)
        file.flush()
        if size:
            call_command("import", file.name, f"--merchant={slug}", "--approve", stdout=StringIO())
    key = json.loads(output.getvalue())["keys"]["manage"]
    return {"Authorization": f"Bearer {key}"}


def peak_megabytes(server_pid: int) -> int:
    """Return the most memory that any child of the server has held."""
    children = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().split()
    status = "".join(Path(f"/proc/{child}/status").read_text() for child in children)
    return max(map(int, re.findall(r"VmHWM:\s+(\d+)", status))) // 1024


def milliseconds(call: Callable[..., Any], *arguments: Any) -> float:
    before = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - before) * 1000


def report(label: str, times: list[float], against: list[float], target: float | None) -> None:
    """Print the ratio of two series' medians, with its target if there is one."""
    value = statistics.median(times)
    base = statistics.median(against)
    line = f"{label}: {value:.1f} ms / {base:.1f} ms = {value / base:.3g}"
    if target:
        line += f" (target: at most {target})"
    print(line)
