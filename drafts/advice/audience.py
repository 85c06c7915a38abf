"""Tells a note for staff, such as one on wages or cost prices, from one that customers may read."""

import re
from pathlib import Path

from drafts.advice import things
from knowledge.learning.cache import trained_once
from knowledge.learning.example_files import lines_of
from knowledge.learning.regression import Regression
from knowledge.presets import FOLDER
from knowledge.presets.starters import templates
from knowledge.text.grams import grams
from knowledge.text.matrix import GramMatrix
from knowledge.text.normalise import normalise

EXAMPLES = Path(__file__).with_name("examples")
FOR_STAFF = EXAMPLES / "for-staff.txt"
FOR_CUSTOMERS = EXAMPLES / "for-customers.txt"
HANDBOOKS = sorted((FOLDER / "staff").glob("*.txt"))
TEMPLATES = sorted((FOLDER / "templates").glob("*.yaml"))
HANDBOOK_STEP = 8  # Only some of their sentences are used, or they would outnumber the notes.
REGULARISATION = 0.1
STAFF_FROM = 0.7
DISHES = (
    "番茄鸡蛋面 过桥米线 麻辣烫 黄焖鸡米饭 宫保鸡丁 鱼香肉丝 红烧排骨 清蒸鲈鱼 蛋炒饭 猪肉水饺 小笼包 酸辣粉 "
    "羊肉串 烤茄子 鸡腿堡 薯条 珍珠奶茶 柠檬水 拿铁 可乐 啤酒 芝士蛋糕 凉拌黄瓜 卤鸭脖 肥牛卷 虾滑 土豆片 双人套餐"
)
LONGEST_ROW = 30  # Characters. A bare name and price gives the model too little to go by.
_STAFF_MONEY = re.compile(
    "[扣罚奖薪赔]|工资|进[价货的]|成本|供货|拿货|批发|提成|补[贴助]|报销|员工|全勤|加班|备用金|底价|毛利|别|最多"
)
MAX_READ = 1000  # Characters.


def _price_list() -> list[str]:
    """Return rows as a price list has them. Without these, any bare price would read like a cost price."""
    return [
        form.format(name=name, price=8 + number)
        for number, name in enumerate(DISHES.split())
        for form in ("{name} {name}{price}元", "{name} 价格：{price}，规格：大份，单位：份")
    ]


def train() -> Regression:
    written = [line.partition("\t")[0] for path in HANDBOOKS for line in lines_of(path)[::HANDBOOK_STEP]]
    answers = [article["content"] for template in templates().values() for article in template.articles]
    groups = [lines_of(FOR_CUSTOMERS) + answers + _price_list(), lines_of(FOR_STAFF) + written]
    matrix = GramMatrix([[grams(normalise(text), with_sounds=False) for text in group] for group in groups])
    return Regression(matrix, matrix.group_of, REGULARISATION)


get_model = trained_once(train, [Path(__file__), FOR_STAFF, FOR_CUSTOMERS, *HANDBOOKS, *TEMPLATES])


def is_for_staff(title: str, content: str) -> bool:
    text = normalise(f"{title} {content}"[:MAX_READ])
    if re.search("进价|进货价|供货价|成本价|毛利", text):
        return True
    # Nobody calls a colleague 您, unless they are quoting what to say to a customer.
    if re.search("您|有意者|欢迎(?!光临)", text) and not re.search("客人|顾客|话术|要说", text):
        return False
    if len(content) <= LONGEST_ROW and things.names_a_thing(title, content) and not _STAFF_MONEY.search(text):
        return False
    return bool(get_model().probabilities(grams(text, with_sounds=False))[1] >= STAFF_FROM)
