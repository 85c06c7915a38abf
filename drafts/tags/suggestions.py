"""Suggests three kinds of tags for a text: its core problem, other wordings, and the products that it names."""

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
MAX_READ = 3000  # Characters.
SURE_TOPIC = 0.6
# A word's weight each time it occurs, before its length is added.
WORD_WEIGHT = 10
TITLE_BONUS = 20
# The first letters of jieba's parts of speech. The other keywords are verbs, adjectives, idioms and abbreviations.
_NOUNS = "ne"
_KEYWORDS = "nevalij"
_EMPTY_WORDS = re.compile(
    "顾客|客户|客人|用户|问题|时候|时间|情况|东西|原因|商家|老板|本店|我们|你们|地方|方式|内容|说明|结果|部分|事情|页面|"
    r"可以|需要|进行|如果|没有|还是|不是|不能|可能|应该|知道|看看|一下|已经|分钟|小时|公里|反映|抱歉|起来|看着|详情|使用|保持|超过|提前|下单|商品|[\d.]+"
)


def topic_of(title: str, content: str) -> Topic | None:
    """Return the common topic that the title clearly belongs to, alone or with the start of the content."""
    placements = (Question(text).placement for text in (title, f"{title} {content[:200]}"))
    return next((p.topic for p in placements if p.topic and p.scores.max() >= SURE_TOPIC), None)


def tags_for(title: str, content: str, *spare: str) -> Tags:
    """Return a text's tags by kind. The `spare` ones are used when the text is too short to give five."""
    content = placeholders.fill(content[:MAX_READ], dict.fromkeys(placeholders.names_in(content), " "))
    topic = topic_of(title, content)
    nouns, others = _weigh_words(title, content)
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
    problems = []
    if topic:
        problems.append(topic.name.split("、")[0])
    if is_label:
        problems.append(asked)
    found = {
        "problem": [*problems, *keywords[:1]],
        "product": [word for word, _count in nouns.most_common()],
        "wording": [*reworded[:2], *(topic.titles if topic else []), *reworded, *keywords],
    }
    return within_limits(found, chain(keywords, found["product"], spare, found["wording"]))


def _weigh_words(title: str, content: str) -> tuple[Counter[str], Counter[str]]:
    """Return the weights of the text's nouns, and those of its other keywords."""
    heading = normalise(title)
    nouns: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for word, part_of_speech in rjieba.tag(normalise(f"{title}。{content}"), False):
        if (
            len(alphanumeric(word)) > 1
            and not _EMPTY_WORDS.fullmatch(word)
            and part_of_speech[0] in _KEYWORDS
        ):
            weight = WORD_WEIGHT + len(word)
            if word in heading:
                weight += TITLE_BONUS
            weights = nouns if part_of_speech[0] in _NOUNS else others
            weights[word] += weight
    return nouns, others


def within_limits(found: Mapping[str, Iterable[str]], spare: Iterable[str] = ()) -> Tags:
    """Return the short, distinct tags that fit each kind's quota, topped up from `spare` if they are too few."""
    tags: Tags = {kind: [] for kind in QUOTAS}
    seen = {""}

    def add(kind: str, tag: str) -> None:
        if len(tag) > LONGEST:
            return
        spelling = alphanumeric(normalise(tag))
        if spelling not in seen:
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
