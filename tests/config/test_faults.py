"""Processes die and services hang while customers ask, vote and staff edit. Nothing acknowledged may be lost."""

import itertools
import json
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.fleet import Fleet, succeeds
from tests.outside import HANG
from tests.server import Server, eventually

pytestmark = pytest.mark.slow

ILLNESS = "吃完拉肚子了"


class Load(threading.Thread):
    """A careful integrator: it repeats each request until it is acknowledged."""

    def __init__(self, address, key):
        super().__init__(daemon=True)
        self.address, self.key, self.stopping = address, key, threading.Event()
        self.turns, self.votes, self.tickets, self.edits = set(), 0, set(), []
        self.article = self.send("POST", "articles", {"title": "几点关门", "content": "第0版"})

    def send(self, method, path, body=None):
        while True:
            request = partial(httpx.request, method, f"{self.address()}/api/v1/{path}", json=body, timeout=30)
            response = succeeds(
                partial(request, headers={"Authorization": f"Bearer {self.key}"}, trust_env=False)
            )
            if response and response.status_code < 500:
                return response.json()
            time.sleep(0.2)

    def run(self):
        for number in itertools.takewhile(lambda _: not self.stopping.is_set(), itertools.count(1)):
            turn = self.send("POST", "answer", {"text": "几点关门", "message_id": f"m{number}"})
            self.turns.add(turn["turn_id"])
            self.votes += self.send("POST", f"turns/{turn['turn_id']}/feedback", {"useful": True})["useful"]
            # A stale base here means that the first try was applied, though its answer was lost.
            self.send(
                "PATCH",
                f"articles/{self.article['id']}",
                {"base_version": number, "content": f"每天十点关门（第{number}版）"},
            )
            self.edits.append(f"每天十点关门（第{number}版）")
            if number % 4 == 0:
                self.tickets.add(
                    self.send("POST", "answer", {"text": ILLNESS, "message_id": f"r{number}"})["handoff"][
                        "ticket_id"
                    ]
                )
            time.sleep(0.1)

    def goes_on(self):
        before = len(self.edits)
        eventually(lambda: len(self.edits) >= before + 5, 120)

    def assert_nothing_lost(self, robot):
        self.stopping.set(), self.join(60)
        figures, article = self.send("GET", "metrics"), self.send("GET", f"articles/{self.article['id']}")
        assert figures["hit"]["numerator"] == article["hits"] == len(self.turns) == len(self.edits)
        assert figures["useful"]["numerator"] == article["useful"] == self.votes
        assert (article["version"], article["content"]) == (len(self.edits) + 1, self.edits[-1])
        events = self.send("GET", "events?limit=500")["results"]
        assert [event["ticket_id"] for event in events if event["type"] == "ticket.opened"] == sorted(
            self.tickets
        )
        eventually(lambda: {r.body.get("ticket_id") for r in robot.requests} >= self.tickets, 150)


def open_shop(server, robot):
    key = server.json("merchant", "create", "shop")["keys"]["manage"]
    server.add_webhook("shop", robot.url)
    return key


def child_of(server, word):
    children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children").read_text().split()
    return next(int(pid) for pid in children if word in Path(f"/proc/{pid}/cmdline").read_text().split("\0"))


def test_up_survives_the_death_of_each_part_and_of_itself(servers, tmp_path, outside):
    server = servers.empty(tmp_path, SHOPKB_ALERT_ALLOWED_NETWORKS="127.0.0.1", SHOPKB_RATE_LIMIT="0")
    key = open_shop(server, outside)
    with server:
        (load := Load(lambda: server.address, key)).start()
        postmaster = server.home / "postgres" / "postmaster.pid"
        for victim in (
            lambda: child_of(server, "granian"),
            lambda: child_of(server, "worker"),
            lambda: int(postmaster.read_text().split()[0]),
        ):
            load.goes_on()
            os.kill(victim(), signal.SIGKILL)
        load.goes_on()
        eventually(lambda: {r.body["ticket_id"] for r in outside.requests} >= {max(load.tickets)}, 150)
        server.process.kill()
    with server:
        load.goes_on()
        load.assert_nothing_lost(outside)


def test_two_web_processes_and_two_workers_share_only_the_database_and_the_broker(tmp_path, outside):
    outside.respond = lambda request: HANG if request.path == "/model/chat/completions" else {}
    variables = {
        "SHOPKB_ALERT_ALLOWED_NETWORKS": "127.0.0.1",
        "SHOPKB_METRICS_TOKEN": "t0ken",
        "SHOPKB_RATE_LIMIT": "0",
    }
    with Fleet(tmp_path, **variables, SHOPKB_LLM_URL=f"{outside.url}/model", SHOPKB_LLM_TIMEOUT="1") as fleet:
        fleet.start_broker()
        key = open_shop(fleet.operator, outside)
        fleet.start("worker1", "worker2", "scheduler1", "web1", "web2")
        one, two = (fleet.operator.client(key, fleet.address(name)) for name in ("web1", "web2"))

        article = one.post("articles", json={"title": "有什么饮料", "content": "可乐"}).json()
        assert two.post("search", json={"query": "有什么饮料"}).json()["results"][0]["content"] == "可乐"
        one.patch(f"articles/{article['id']}", json={"base_version": 1, "content": "雪碧"})
        assert two.post("search", json={"query": "有什么饮料"}).json()["results"][0]["content"] == "雪碧"
        job = one.post("documents", files={"file": ("a.txt", "钥匙在抽屉里。".encode())}).json()["job_id"]
        eventually(lambda: two.get(f"jobs/{job}").json()["state"] == "done", 90)
        assert "抽屉" in two.post("ask", json={"query": "钥匙在哪"}).json()["answer"]

        webs = itertools.cycle(["web1", "web2"])
        (load := Load(lambda: fleet.address(next(webs)), key)).start()
        eventually(
            lambda: any(request.body.get("type") == "ticket.opened" for request in outside.requests), 60
        )
        fleet.operator.run(
            "merchant", "set", "shop", "--ai-consent", "--written-replies"
        )  # The model now hangs.
        for victims in ([], ["web1", "worker1"], ["broker"]):
            for name in victims:
                fleet.kill(name)
            load.goes_on()
        checkup = fleet.operator.run("doctor", "--json")
        assert [f["check"] for f in json.loads(checkup.stdout) if f["state"] == "FAIL"] == [
            "worker",
            "language model",
        ]
        fleet.start_broker()
        load.assert_nothing_lost(outside)

        assert fleet.operator.run("doctor", SHOPKB_LLM_URL="").returncode == 0
        address = f"{fleet.address('web2')}/metrics"
        assert httpx.get(address, headers=one.headers, trust_env=False).status_code == 404
        scraped = httpx.get(address, headers={"Authorization": "Bearer t0ken"}, trust_env=False).text
        samples = {
            (s.name, *s.labels.values()): s.value
            for f in text_string_to_metric_families(scraped)
            for s in f.samples
        }
        assert samples["shopkb_turns_total", "answer"] and samples["shopkb_request_seconds_count", "answer"]
        assert (
            samples["shopkb_model_calls_total", "/chat/completions", "failed"]
            and samples["shopkb_queue_age_seconds",] < 60
        )

        request_id = two.post("search", json={"query": ILLNESS}).headers["X-Request-ID"]
        eventually(lambda: f"[{request_id}] POST search 200" in fleet.log("web2"))
        logs = "".join(fleet.log(name) for name in ("web1", "web2", "worker1", "worker2", "scheduler1"))
        assert not any(secret in logs for secret in (ILLNESS, "几点关门", key, fleet.broker_password))
        assert [path.name for name in ("web1", "worker2") for path in (tmp_path / name).iterdir()] == []


def test_the_deployment_check_is_clean_behind_a_proxy(tmp_path):
    checked = Server(tmp_path, SHOPKB_HTTPS_PROXY="1").run("check", "--deploy", "--fail-level=WARNING")
    assert checked.returncode == 0, checked.stderr


def test_a_chunked_body_is_read_like_any_other_and_held_to_the_limit(demo_server):
    with demo_server.client() as api:

        def post(*chunks):
            return api.post("answer", content=iter(chunks), headers={"Content-Type": "application/json"})

        assert post(b'{"text": ', '"几点关门"}'.encode()).json()["action"] == "answer"
        assert post(b'{"text": "', b"a" * 2_000_000, b'"}').status_code == 413


def test_a_full_disk_is_named_by_every_door(tmp_path):
    server = Server(tmp_path).without_demo()
    server.home.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", server.home]).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        key = server.json("merchant", "create", "shop")["keys"]["manage"]
        with server, server.client(key) as api:
            health = f"{server.address}/healthz"
            assert api.get(health).status_code == 200
            with suppress(OSError), (server.home / "filler").open("wb", buffering=0) as filler:
                while filler.write(bytes(65536)):
                    pass
            assert (api.get(health).status_code, "disk is full" in api.get(health).text) == (503, True)
            findings = {f["check"]: f for f in json.loads(server.run("doctor", "--json").stdout)}
            assert [check for check, finding in findings.items() if finding["state"] == "FAIL"] == ["disk"]
            refused = api.post("articles", json={"title": "几点关门", "content": "十点"})
            assert refused.status_code >= 500 and "磁盘满了" in refused.text
            (server.home / "filler").unlink()
            assert api.get(health).status_code == 200
            assert api.post("articles", json={"title": "几点关门", "content": "十点"}).status_code == 201
    finally:
        subprocess.run(["umount", "--lazy", server.home], check=True)
