"""Times POST /api/v1/answer against a bare view, by shop size, and just after an edit.

.venv/bin/python -m scripts.benchmarks.answering
"""

import random
from collections import defaultdict

from scripts.benchmarks import harness

QUESTIONS = 400
EDITS = 30


def main() -> None:
    headers = {size: harness.open_merchant(f"shop{size}", size) for size in (80, 800)}
    questions = [line["query"] for line in random.Random(1).sample(harness.labelled("queries"), QUESTIONS)]
    times: dict[str, list[float]] = defaultdict(list)
    with harness.web_server("scripts.benchmarks.bare:application") as (client, pid):

        def post(path: str, size: int, text: str) -> None:
            client.post(path, json={"text": text}, headers=headers[size]).raise_for_status()

        # Interleaved, so that changes in the machine's load reach every series alike.
        for text in questions:
            times["bare"].append(harness.milliseconds(post, "/api/bare", 80, text))
            for size in headers:
                times[f"warm{size}"].append(harness.milliseconds(post, "/api/v1/answer", size, text))
        for size in headers:
            [article] = client.get("/api/v1/articles?key=k0", headers=headers[size]).json()["results"]
            for number, text in enumerate(questions[:EDITS]):
                edit = {"base_version": number + 1, "content": f"今天的推荐是{number}号套餐。"}
                response = client.patch(f"/api/v1/articles/{article['id']}", json=edit, headers=headers[size])
                assert response.status_code == 200
                times[f"edited{size}"].append(harness.milliseconds(post, "/api/v1/answer", size, text))
        longest = harness.milliseconds(post, "/api/v1/answer", 800, "，".join(questions)[:4000])
        peak = harness.peak_megabytes(pid)
    harness.report("Answer with 80 articles / bare view", times["warm80"], times["bare"], 2.5)
    harness.report("800 articles / 80", times["warm800"], times["warm80"], 2)
    for size in headers:
        harness.report(
            f"First after an edit / warm, {size} articles", times[f"edited{size}"], times[f"warm{size}"], 5
        )
    print(f"A message of 4,000 characters: {longest:.0f} ms")
    print(f"Peak memory of the web process: {peak} MB (target: under 400)")


if __name__ == "__main__":
    with harness.scratch_home():
        main()
