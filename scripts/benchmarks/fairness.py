"""Times one merchant's answers and alerts while other merchants cause each of four kinds of wait.

.venv/bin/python -m scripts.benchmarks.fairness
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import json
import os
import random
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx

from config.runtime.postgres import free_port
from scripts.benchmarks import harness

SAMPLES = 60
TARGET = 5
IMPORTED_ROWS = 10_000
CALLERS = 8
DELAYS = {"/chat/completions": 6, "/embeddings": 30}
EMERGENCY = "吃完拉肚子"

alert_arrived = threading.Semaphore(0)
slow_calls: Counter[str] = Counter()


class OutsideServices(BaseHTTPRequestHandler):
    """Stands in for a prompt webhook, a webhook that trickles its headers, and two slow models."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/prompt":
            self.send_response_only(204)
            self.end_headers()
            alert_arrived.release()
            return
        slow_calls[self.path] += 1
        with suppress(OSError):
            if self.path == "/trickle":
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while True:
                    time.sleep(0.5)
                    self.wfile.write(b"x")
            time.sleep(DELAYS[self.path])
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(b'{"choices": [{"message": {"content": "{}"}}]}')


class Business:
    """A merchant, and a client that calls the API with its key."""

    def __init__(self, slug: str, address: str, articles: int = 0) -> None:
        from knowledge.tenants.actors import Actor
        from knowledge.tenants.models import Merchant

        headers = harness.open_merchant(slug, articles)
        self.api = httpx.Client(base_url=f"{address}/api/v1/", headers=headers, trust_env=False, timeout=120)
        self.merchant = Merchant.objects.get(slug=slug)
        self.operator = Actor.operator(self.merchant)

    def ask(self, text: str) -> None:
        self.api.post("answer", json={"text": text}).raise_for_status()

    def add_webhook(self, url: str) -> None:
        from knowledge.tenants.scope import merchant_scope
        from support.alerts.channels import add_channel
        from support.models import Service

        with merchant_scope(self.merchant):
            add_channel(Service.WEBHOOK, url, "", by=self.operator)

    def change_settings(self, **values: Any) -> None:
        from knowledge.tenants.models import Merchant
        from knowledge.tenants.scope import merchant_scope

        with merchant_scope(self.merchant):
            Merchant.objects.filter(pk=self.merchant.pk).update(**values)


@contextmanager
def calling_repeatedly(call: Callable[[], object], pause: float) -> Iterator[None]:
    """Have several threads repeat a call for as long as the block runs."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.is_set():
            call()
            finished.wait(pause)

    threads = [threading.Thread(target=repeat) for _ in range(CALLERS)]
    for thread in threads:
        thread.start()
        time.sleep(pause / CALLERS)
    try:
        yield
    finally:
        finished.set()
        for thread in threads:
            thread.join()


@contextmanager
def large_import(address: str, outside: str) -> Iterator[None]:
    from knowledge.import_export import uploads
    from knowledge.jobs import cancel_job
    from knowledge.models import Import, Job, Stage
    from knowledge.tenants.scope import merchant_scope

    big = Business("importer", address)
    with merchant_scope(big.merchant):
        for number in range(3):
            data = json.dumps(harness.articles(IMPORTED_ROWS)).encode()
            upload = Import.objects.create(name=f"{number}.json", data=data, stage=Stage.CHECKED)
            uploads.confirm(upload, by=big.operator)
    statuses: Counter[int] = Counter()

    def edit() -> None:
        body = {"title": f"停车{random.random()}", "content": "门口可停"}
        statuses[big.api.post("articles", json=body).status_code] += 1

    while not statuses[503]:
        edit()
        time.sleep(0.5)
    with calling_repeatedly(edit, pause=1):
        yield
    with merchant_scope(big.merchant):
        unfinished = list(Job.objects.exclude(due_at=None))
        for job in unfinished:
            cancel_job(job, by=big.operator)
    print(f"  Imports still under way at the end: {len(unfinished)}. Edits by status: {dict(statuses)}")


@contextmanager
def trickling_webhooks(address: str, outside: str) -> Iterator[None]:
    noisy = Business("trickler", address)
    for _ in range(4):
        noisy.add_webhook(f"{outside}/trickle")
    with calling_repeatedly(partial(noisy.ask, EMERGENCY), pause=4):
        yield
    print(f"  Calls to the webhooks: {slow_calls['/trickle']}")


@contextmanager
def slow_embeddings(address: str, outside: str) -> Iterator[None]:
    embedders = [Business(f"embedder{number}", address, articles=20) for number in range(CALLERS)]
    for embedder in embedders:
        embedder.change_settings(ai_consent=True, uses_vectors=True)
        embedder.api.post("articles", json={"title": "停车", "content": "门口可停"}).raise_for_status()
    time.sleep(60)  # Three sweeps fall due.
    yield
    for embedder in embedders:
        embedder.change_settings(uses_vectors=False)
    print(f"  Calls to the embedding model: {slow_calls['/embeddings']}")


@contextmanager
def slow_model(address: str, outside: str) -> Iterator[None]:
    chatty = Business("chatty", address, articles=20)
    chatty.change_settings(ai_consent=True, writes_replies=True, uses_vectors=False)
    [article] = harness.articles(1)
    with calling_repeatedly(partial(chatty.ask, article["title"]), pause=0.5):
        yield
    print(f"  Calls to the chat model: {slow_calls['/chat/completions']}")


def measure(bystander: Business) -> dict[str, float]:
    """Return the 95th percentiles of an answer's and an alert's time, in milliseconds."""
    questions = ["几点关门", "配送费多少", "能开发票吗", "可以自取吗"] * (SAMPLES // 4)
    chance = random.Random(1)

    def alert() -> None:
        bystander.ask(EMERGENCY)
        assert alert_arrived.acquire(timeout=120)

    times: dict[str, list[float]] = {"answer": [], "alert": []}
    for question in questions:
        times["alert"].append(harness.milliseconds(alert))
        time.sleep(chance.uniform(0.1, 0.3))  # Out of step with the queue's polling.
        times["answer"].append(harness.milliseconds(bystander.ask, question))
    return {name: statistics.quantiles(values, n=20)[-1] for name, values in times.items()}


def main(address: str, outside: str) -> None:
    bystander = Business("bystander", address, articles=SAMPLES)
    bystander.add_webhook(f"{outside}/prompt")
    measure(bystander)  # Warms the caches and the workers.
    idle = measure(bystander)
    for cause in (slow_model, trickling_webhooks, slow_embeddings, large_import):
        print(cause.__name__.replace("_", " ").capitalize())
        with cause(address, outside):
            busy = measure(bystander)
        for name in idle:
            harness.report(f"  An {name}, p95 busy / p95 idle", [busy[name]], [idle[name]], TARGET)


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), OutsideServices) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        os.environ["SHOPKB_ALERT_ALLOWED_NETWORKS"] = "127.0.0.1"
        for kind in ("LLM", "EMBEDDING"):
            os.environ |= {f"SHOPKB_{kind}_URL": url, f"SHOPKB_{kind}_MODEL": "stand-in"}
        with harness.scratch_home(), tempfile.TemporaryDirectory() as logs:
            from config.runtime.processes import Services, service_commands

            port = free_port()
            services = Services(service_commands("127.0.0.1", port), Path(logs))
            with services.running():
                services.wait_until_healthy(f"http://127.0.0.1:{port}")
                services.start_background()
                main(f"http://127.0.0.1:{port}", url)
