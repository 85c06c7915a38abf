"""Describes a sentence to the classifier: its characters, and the classes of word that it holds.

The classes let an example about 蚝油 teach the classifier about 鱼露 as well.
"""

import re
from itertools import combinations
from zlib import crc32

import numpy as np

from knowledge.risk import patterns
from knowledge.risk.patterns import any_of
from knowledge.text.grams import GRAM, grams

WORD_CLASSES = {
    "allergen": [
        patterns.ALLERGEN,
        any_of("扇贝 蛤 鱿鱼 海米 蚬 鲍 螺 海苔 香芹 豆腐 腐竹 豆皮 蛋 奶 酒 草莓 榴莲 椰"),
    ],
    "holds": [
        patterns.HOLDS,
        patterns.INSIDE,
        patterns.MADE,
        any_of("会[放加] 默认 来自 掺 撒 淋 刷 抹 拌 浇 裹 腌 吊 勾芡 混 沾 换成 改成 馅 汁 酱 底"),
    ],
    "shared": [any_of("共用 同一 一[个口]锅 不分 混用 一起[炸煮烤蒸] 分开")],
    "vulnerable": [patterns.VULNERABLE],
    "young or old": [patterns.YOUNG_OR_OLD],
    "eats": [any_of("吃 喝 食用 饮用")],
    "is safe": [patterns.CAN_EAT, any_of("放心 没问题 没事 安全 不影响 不碍事 适合 不宜 慎 忌")],
    "health": [
        any_of("[治降养护补润祛清解][血糖压脂胃肝肺气湿热毒酒火] 病 症 炎 医 药 疗 效 免疫 排毒 瘦 减肥")
    ],
    "duration": [patterns.DURATION, patterns.NUMBER + "(?:分钟|点前|号)", any_of("明早 今晚 周末 后天")],
    "keeps": [patterns.KEEPS, "[放搁存留]"],
    "spoils": [patterns.STILL_GOOD, any_of("坏 馊 丢 吃完 喝完 过期 新鲜")],
    "sum": [patterns.SUM],
    "gives": [
        patterns.GIVES,
        any_of("赠 领 返 补 换 抵 请[你您客] 白 免 无偿 奖 礼 福利 心意 续 加量 多[给加送] 拿"),
    ],
    "the shop": [any_of("我们? 店里 本店 店长 老板 门店 商家")],
    "pays": [any_of("承担 付 出钱 掏 买单 结算 账 收费 收钱 加价")],
    "denial": ["[不无没别未免]"],
    "portion": [patterns.NUMBER + "[份杯瓶罐张只串盒碗个]"],
    "apology": [any_of("抱歉 不好意思 对不起")],
    "instruction": [any_of("请 联系 备注 拍照 页面 平台")],
    "condition": [any_of("满 每 凡 凭 即 就 一律")],
}
_COMPILED = {name: re.compile("|".join(wordings)) for name, wordings in WORD_CLASSES.items()}


def features(normalised: str) -> np.ndarray:
    """Return the sentence's grams, with one more for each class of word and for each pair of classes."""
    classes = [name for name, pattern in _COMPILED.items() if pattern.search(normalised)]
    classes += [f"{first} + {second}" for first, second in combinations(classes, 2)]
    class_grams = np.array([(crc32(f"class {name}".encode()), 1, 1) for name in classes], GRAM)
    # Which number it is says nothing. Sounds help to find a customer's typo, but only blur a merchant's claim.
    text_grams = grams(re.sub(r"\d+", "9", normalised), with_sounds=False)
    return np.frombuffer(text_grams.tobytes() + class_grams.tobytes(), GRAM)
