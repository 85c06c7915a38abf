"""How long one merchant's alert takes, on an idle worker and while another merchant's big imports wait for it.

.venv/bin/python -m scripts.benchmarks.fairness
"""

# ruff: noqa: PLC0415 (Django must be set up first)

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from config.runtime.processes import CHILD_VARIABLES, service_commands
from scripts.benchmarks import harness

IMPORTS, ROWS, ALERTS = 6, 10_000, 10
arrived = threading.Semaphore(0)


class Robot(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(204)
        self.end_headers()
        arrived.release()


def main(robot: HTTPServer) -> None:
    from knowledge.actions.merchants import open_merchant
    from knowledge.exchange.uploads import upload
    from knowledge.models import Import, Stage
    from knowledge.tenants.actors import Actor
    from knowledge.tenants.scope import inside
    from support.actions.alert_channels import add_channel
    from support.actions.messages import Message, receive
    from support.models import Service

    small, big = (Actor.operator(open_merchant(slug).merchant) for slug in ("small", "big"))
    with inside(small.merchant):
        add_channel(Service.WEBHOOK, f"http://127.0.0.1:{robot.server_port}", "", by=small)

    def alert() -> None:
        receive(Message("吃完拉肚子"), by=small)
        assert arrived.acquire(timeout=120)

    def series() -> list[float]:
        times = []
        for _ in range(ALERTS):
            time.sleep(0.5)
            times.append(harness.milliseconds(alert))
        return times

    alert()
    idle, data = series(), json.dumps(harness.articles(ROWS)).encode()
    with inside(big.merchant):
        for number in range(IMPORTS):
            upload(f"{number}.json", data, by=big)
    busy = series()
    with inside(big.merchant):
        left = Import.objects.filter(stage=Stage.CHECKING).count()
    harness.report("An alert, during the imports / on an idle worker", busy, idle, None)
    print(
        f"The slowest took {max(busy):.0f} ms. Imports still unfinished after the last alert: {left} of {IMPORTS}"
    )


if __name__ == "__main__":
    os.environ["SHOPKB_ALERT_ALLOWED_NETWORKS"] = "127.0.0.1"
    with harness.scratch_home(), HTTPServer(("127.0.0.1", 0), Robot) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, "-m", *service_commands("", 0)["worker"]]
        with subprocess.Popen(
            command, env=os.environ | CHILD_VARIABLES, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as worker:
            try:
                main(server)
            finally:
                worker.kill()
