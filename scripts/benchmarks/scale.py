"""Times answers with 1,000 merchants of 80 articles against one, and two web processes against one.

.venv/bin/python -m scripts.benchmarks.scale
"""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from django.db import connections

from scripts.benchmarks import harness

MERCHANTS = 1000
QUESTIONS = 600
CLIENTS = 3
BUSY_MERCHANTS = 21  # How many take turns while throughput is measured.
ID_STEP = 1000
# What differs in a copy, by column.
COPIED = {
    "tenants_merchant": {"id": "id + n", "slug": "slug || n", "stamp": "gen_random_uuid()"},
    "tenants_shop": {"id": "id + n"},
    "tenants_apikey": {"id": "id + n", "digest": "encode(sha256((kind || n)::bytea), 'hex')"},
    "knowledge_category": {"id": "id + n", "parent_id": "parent_id + n"},
    "knowledge_article": {"id": "id + n", "category_id": "category_id + n"},
    "knowledge_usage": {"article_id": "article_id + n"},
    "knowledge_searchrow": {"article_id": "article_id + n", "revision": "gen_random_uuid()"},
}


def copy_merchant() -> list[dict[str, str]]:
    """Copy the only merchant many times, and return the headers that carry each copy's bot key.

    It uses SQL, since importing each would take ten minutes. No cache knows that they are alike.
    """
    steps = range(ID_STEP, ID_STEP * MERCHANTS, ID_STEP)
    with connections["admin"].cursor() as cursor:
        for table, changed in COPIED.items():
            columns = [
                column.name
                for column in connections["admin"].introspection.get_table_description(cursor, table)
            ]
            expressions = {"merchant_id": "merchant_id + n"} | changed
            values = [expressions.get(name, f'"{name}"') for name in columns]
            cursor.execute(
                f"INSERT INTO {table} SELECT {', '.join(values)} FROM unnest(%s::int[]) n, {table} ORDER BY n",
                [list(steps)],
            )
        cursor.execute("ANALYZE")
    return [{"Authorization": f"Bearer bot{step}"} for step in steps]


def ask(client: httpx.Client, headers: dict[str, str], text: str) -> None:
    client.post("/api/v1/answer", json={"text": text}, headers=headers).raise_for_status()


def core_gain() -> float:
    """Return how much work two busy processes do on this machine, as a multiple of one's."""

    def run(count: int) -> None:
        loops = [subprocess.Popen([sys.executable, "-c", "sum(range(10**8))"]) for _ in range(count)]
        for loop in loops:
            loop.wait()

    return 2 * harness.milliseconds(run, 1) / harness.milliseconds(run, 2)


def compare_merchant_counts(
    everyone: list[dict[str, str]], questions: list[str], chance: random.Random
) -> None:
    first = everyone[0]
    with harness.web_server() as (client, pid):
        cold = [harness.milliseconds(ask, client, headers, "几点关门") for headers in everyone]
        alone = []
        spread = []
        for text in questions:
            alone.append(harness.milliseconds(ask, client, first, text))
            spread.append(harness.milliseconds(ask, client, chance.choice(everyone), text))
        peak = harness.peak_megabytes(pid)
    harness.report("An answer, spread over 1,000 merchants / for one", spread, alone, 2)
    harness.report("A merchant's first answer in a process / a warm one", cold, alone, None)
    print(f"Peak memory of the web process: {peak} MB (target: under 500)")


def compare_process_counts(everyone: list[dict[str, str]], questions: list[str]) -> None:
    with harness.web_server() as (first_server, _pid), harness.web_server() as (second_server, _pid):

        def throughput(*servers: httpx.Client, count: int = 400) -> float:
            def send(number: int) -> None:
                ask(servers[number % len(servers)], everyone[number % BUSY_MERCHANTS], questions[number])

            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS * len(servers)) as pool:
                list(pool.map(send, range(count)))
            return count / (time.perf_counter() - started)

        throughput(first_server, second_server)  # To warm up.
        one = throughput(first_server)
        two = throughput(first_server, second_server)
    print(
        f"Answers a second, two processes / one: {two:.0f} / {one:.0f} = {two / one:.2f} (target: at least 1.5)"
    )
    print(
        f"The client and PostgreSQL share the {os.cpu_count()} cores, where two busy loops do {core_gain():.2f} of one's work."
    )


def main() -> None:
    first = harness.open_merchant("shop", 80)
    everyone = [first, *copy_merchant()]
    chance = random.Random(1)
    questions = [line["query"] for line in chance.choices(harness.labelled("queries"), k=QUESTIONS)]
    compare_merchant_counts(everyone, questions, chance)
    compare_process_counts(everyone, questions)


if __name__ == "__main__":
    with harness.scratch_home():
        main()
