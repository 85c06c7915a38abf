"""Maps column headers to article fields: our own headers, other products', and those that merchants write."""

import re

from django.utils.translation import gettext_lazy as _

from knowledge.text.normalise import alphanumeric, normalise

# A question column is the title where there is none, and else holds more ways to ask.
QUESTION = "question"
INDEXES = "indexes"  # FastGPT's column of phrasings.
IGNORED = ""

# The first name of each is the header that exports use.
NAMES = {
    "key": "问答编号 key",
    "category": "分类 类目 类别 问题分类 所属分类 二级分类 category",
    "parent_category": "上级分类 一级分类 parentcategory",
    "title": "标题 标准问 标准问题 标准问法 分段标题 章节标题 知识标题 title sectiontitle",
    "content": "回答 答案 正文 内容 回复 答复 答 话术 标准回答 标准答案 标准回复 回复内容 回答内容 答案内容 分段内容 章节内容 content answer a reply sectioncontent",
    "synonyms": "同义问法 相似问 相似问题 相似问法 常见问法 其他问法 问法 扩展问 同义词 顾客会怎么问 synonyms",
    "tags": "标签 tags tag",
    "boundary": "不能承诺什么 边界 回答边界 boundary",
    "status": "状态 是否启用 启用状态 是否生效 status",
    "valid_from": "生效时间 生效日期 开始时间 开始日期 validfrom",
    "valid_until": "失效时间 失效日期 结束时间 结束日期 截止日期 截止时间 有效期至 有效期 validuntil",
    "on_match": "顾客问到时 onmatch",
    "shops": "适用门店 shops",
    "topics": "常见话题 topics",
    "shop": "所属门店 shop",
    "locked": "总部锁定 locked",
    QUESTION: "问题 问 问题内容 问题描述 提问 常见问题 顾客问题 客户问题 用户问题 question questions q",
    INDEXES: "indexes index",
}
EXPORTED = {field: names.split()[0] for field, names in NAMES.items() if field not in (QUESTION, INDEXES)}
FOR_CHAINS = ("shop", "locked")
_FIELDS = {name: field for field, names in NAMES.items() for name in names.split()}

CHOICES = {
    IGNORED: _("Leave out"),
    QUESTION: _("The question"),
    "content": _("Standard answer"),
    "synonyms": _("Other ways to ask"),
    "title": _("Title"),
    "category": _("Category"),
    "tags": _("Tags"),
    "boundary": _("What must not be promised"),
    "valid_from": _("First day"),
    "valid_until": _("Last day"),
    "status": _("Status"),
    "key": _("Identifier"),
}


def field_of(header: str) -> str:
    """Return the field that a header names, or IGNORED.

    Notes in brackets and a trailing number (相似问2) do not count.
    """
    text = normalise(header[:200]).lstrip("([")
    before_brackets = re.split(r"[(\[]", text)[0]
    name = alphanumeric(before_brackets)
    return _FIELDS.get(name) or _FIELDS.get(name.rstrip("0123456789"), IGNORED)


def is_usable(fields: list[str]) -> bool:
    """Return whether these columns hold exactly one answer and at least one question."""
    return fields.count("content") == 1 and bool({"title", QUESTION, "synonyms", INDEXES} & set(fields))
