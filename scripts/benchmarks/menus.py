"""Times an answer with a menu of 500 dishes against one with none, and the import of 5,000 rows against 500.

.venv/bin/python -m scripts.benchmarks.menus
"""

import csv
import json
import random
from collections import defaultdict
from itertools import product
from tempfile import NamedTemporaryFile

from django.core.management import call_command

from scripts.benchmarks import harness
from scripts.benchmarks.menu_photos import MENUS

QUESTIONS = 150
STYLES = "红烧 清汤 麻辣 香辣 酸菜 番茄 咖喱 黑椒 蒜蓉 孜然 藤椒 照烧 酱香 泡椒 干锅 葱油 金汤 椒盐 糖醋 鱼香"
FILLINGS = "牛肉 羊肉 鸡丁 排骨 肥肠 虾仁 鱼片 豆腐 茄子 土豆 鸭血 鸡蛋 腊肠 肥牛 香菇 猪蹄 鱿鱼 花甲 毛肚 鸡翅 里脊 培根 蟹柳 藕片 腐竹"
BASES = "面 饭 米线 粉 水饺 馄饨 砂锅 煲 卷饼 粥"


def import_time(slug: str, size: int) -> float:
    names = ["".join(parts) for parts in product(STYLES.split(), FILLINGS.split(), BASES.split())]
    rows = [
        [name[-1], name, 10 + i % 30, "微辣/中辣", name[2:4], "小麦"]
        for i, name in enumerate(random.Random(1).sample(names, size))
    ]
    with NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        csv.writer(file).writerows([["分类", "菜品", "价格", "口味", "配料", "过敏原"], *rows])
        file.flush()
        return harness.milliseconds(
            call_command, "menu", "import", file.name, f"--merchant={slug}", "--approve"
        )


def main() -> None:
    headers = {slug: harness.open_merchant(slug, 80) for slug in ("none", "menu")}
    harness.open_merchant("large")
    small = import_time("menu", 500)
    large = import_time("large", 5000)
    conversations = (MENUS / "noodles" / "conversations.jsonl").read_text().splitlines()
    general = [line["query"] for line in random.Random(1).sample(harness.labelled("queries"), QUESTIONS)]
    on_dishes = [json.loads(line)[0]["text"] for line in conversations]
    times: dict[str, list[float]] = defaultdict(list)
    with harness.web_server("scripts.benchmarks.bare:application") as (client, _pid):

        def ask(slug: str, text: str) -> None:
            client.post("/api/v1/answer", json={"text": text}, headers=headers[slug]).raise_for_status()

        for kind, questions in (("general", general), ("dishes", on_dishes)):
            for text, slug in product(questions, headers):
                times[f"{kind} {slug}"].append(harness.milliseconds(ask, slug, text))
    harness.report("General questions, 500 dishes / none", times["general menu"], times["general none"], 1.3)
    harness.report("Questions on dishes, 500 dishes / none", times["dishes menu"], times["dishes none"], 1.3)
    harness.report("Importing 5,000 rows / 500", [large], [small], 12)


if __name__ == "__main__":
    with harness.scratch_home():
        main()
