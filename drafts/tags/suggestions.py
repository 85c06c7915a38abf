"""Tags of three kinds for a text: its core problem, other wordings, and the products or devices that it names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain

import rjieba

from knowledge.presets.topic_bank import Topic
from knowledge.search import Question, staff_words_for, standardise
from knowledge.text import placeholders
from knowledge.text.normalise import alphanumeric, normalise

Tags = dict[str, list[str]]

FEWEST = 5
QUOTAS = {"problem": 2, "wording": 4, "product": 4}
LONGEST = 12
READ = 3000  # Characters.
SURE_TOPIC = 0.6
_EMPTY_WORDS = re.compile(
    "顾客|客户|客人|用户|问题|时候|时间|情况|东西|原因|商家|老板|本店|我们|你们|地方|方式|内容|说明|结果|部分|事情|页面|"
    r"可以|需要|进行|如果|没有|还是|不是|不能|可能|应该|知道|看看|一下|已经|分钟|小时|公里|反映|抱歉|起来|看着|详情|使用|保持|超过|提前|下单|商品|[\d.]+"
)


def topic_of(title: str, content: str) -> Topic | None:
    placements = (Question(text).placement for text in (title, f"{title} {content[:200]}"))
    return next((p.topic for p in placements if p.topic and p.scores.max() >= SURE_TOPIC), None)


def tags_for(title: str, content: str, *spare: str) -> Tags:
    """`spare` are used when the text is too short to give five."""
    content = placeholders.fill(content[:READ], dict.fromkeys(placeholders.names_in(content), " "))
    heading, text = normalise(title), normalise(f"{title}。{content}")
    topic = topic_of(title, content)
    nouns: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for word, part in rjieba.tag(text, False):
        if len(alphanumeric(word)) > 1 and not _EMPTY_WORDS.fullmatch(word) and part[0] in "nevalij":
            (nouns if part[0] in "ne" else others)[word] += 10 + 20 * (word in heading) + len(word)
    keywords = [word for word, _count in others.most_common()]
    # Not the customers' whole vocabulary: its typos and dialect make poor tags.
    leading = [word for word, _count in (nouns + others).most_common(6)]
    reworded = [
        other
        for word in leading
        for other in (standardise(word), *staff_words_for(word)[:1])
        if other != word
    ]
    asked = re.sub(r"[\W_]+", " ", Question(title).essence).strip()
    is_label = bool(re.fullmatch(r"\D{2,8}", asked)) or not (topic or keywords)
    found = {
        "problem": [*(topic.name.split("、")[:1] if topic else []), asked * is_label, *keywords[:1]],
        "product": [word for word, _count in nouns.most_common()],
        "wording": [*reworded[:2], *(topic.titles if topic else []), *reworded, *keywords],
    }
    return within_limits(found, chain(keywords, found["product"], spare, found["wording"]))


def within_limits(found: Mapping[str, Iterable[str]], spare: Iterable[str] = ()) -> Tags:
    tags: Tags = {kind: [] for kind in QUOTAS}
    seen = {""}

    def add(kind: str, tag: str) -> None:
        if len(tag) <= LONGEST and (spelling := alphanumeric(normalise(tag))) not in seen:
            seen.add(spelling)
            tags[kind].append(tag)

    for kind, offered in found.items():
        for tag in offered:
            if len(tags[kind]) < QUOTAS[kind]:
                add(kind, tag)
    for tag in spare:
        if len(flat(tags)) < FEWEST:
            add("wording", tag)
    return tags


def flat(tags: Tags) -> list[str]:
    return [tag for kind in QUOTAS for tag in tags[kind]]
