"""The texts that a frozen release holds. All of them are model-written."""

import io
import zipfile
from typing import Any

SHOPS = """门店编号,门店名称,区域,换日时间,营业时间,电话分机
main,总店,城中,,,
007,东门店,城东,04:00,11:00到23:30,7
west,西门店,城西,,,9
"""
ARTICLES: list[dict[str, Any]] = [
    {
        "key": "hours",
        "category": "营业与配送",
        "title": "营业时间",
        "content": "每天{{营业时间}}营业。",
        "synonyms": ["你们几点关门", "几点开门"],
        "tags": ["营业"],
    },
    {
        "key": "delivery",
        "category": "营业与配送",
        "title": "配送费",
        "content": "配送费3元。",
        "synonyms": ["配送费多少钱"],
    },
    {"key": "parking", "title": "有停车位吗", "content": "门口可以停车。"},
    {"key": "pickup", "title": "到店自取", "content": "东门店有自取窗口。", "shops": ["007"]},
    {"key": "hiring", "title": "招聘兼职", "content": "兼职时薪20元。"},
    {"key": "invoice", "title": "怎么开发票", "content": "在订单页申请发票。"},
    {
        "key": "allergy",
        "category": "食品安全",
        "title": "奶茶里有哪些过敏原",
        "content": "奶茶含有{{过敏原}}。",
        "boundary": "不能保证完全没有过敏原。",
    },
    {"key": "missing", "title": "少送了一杯", "content": "我们马上核实。", "on_match": "ticket"},
    {
        "key": "winter",
        "title": "冬季热饮活动",
        "content": "热饮第二杯半价。",
        "valid_from": "2025-12-01",
        "valid_until": "2026-02-28",
    },
    {"key": "summer", "title": "夏季冰饮活动", "content": "冰饮免费加料。", "status": "archived"},
    {"key": "符号/1", "title": "=特殊符号", "content": '第一行\t\\N\n"第二行"，🧋', "status": "draft"},
]
COMMON_QUESTION = "你们几点关门"
# Each with the only article that may answer it. A shop that lacks the article must cite none.
QUESTIONS = {
    "你们几点关门": "hours",
    "配送费多少钱": "delivery",
    "有停车位吗": "parking",
    "到店自取": "pickup",
    "冬季热饮活动": "winter",
}
HANDBOOK = {
    "开店.md": "# 开店\n\n备用钥匙在收银台第二个抽屉里。\n\n然后按[[煮茶#红茶|煮茶步骤]]准备，顾客问时间见[[营业时间]]。\n",
    "煮茶.md": "---\ntags: [后厨]\n---\n# 煮茶\n\n## 红茶\n\n红茶焖12分钟，4小时后倒掉。\n",
}


def handbook() -> bytes:
    """Return an archive, because a folder's collection would store this machine's path."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in HANDBOOK.items():
            archive.writestr(name, text)
    return data.getvalue()


def sheet(name: str, rows: int, sentences: int) -> bytes:
    lines = ["key,title,content"]
    for number in range(rows):
        lines.append(f"{name}-{number},{number}号套餐有什么,{'一碗面和一份小菜。' * sentences}")
    return "\n".join(lines).encode()
