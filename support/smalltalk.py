"""Messages that ask nothing: greetings, thanks, and replies to the bot's own questions."""

import re

from knowledge.text.normalise import alphanumeric, normalise

_FILLER = "[啊呀哦噢哈呢啦了嘛吧哟哇嗯呗的滴嘞咯]|老板娘?|亲亲?|商家|店家|你们?|您|客服"


def _only(words: str) -> re.Pattern[str]:
    # Possessive, so that a long run of fillers cannot make it backtrack.
    return re.compile(f"(?:{words}|{_FILLER})++")


_GREETING = "你好|您好|哈喽|哈啰|嗨|喂|hello|hi|hey|ping|在不在|有没有人|在[吗么嘛不没]?|有人在?[吗么没不]?|早上?好?|[上中下]午好|晚上好|请问"
_THANKS = "谢谢?|多谢|感谢|非常|太|辛苦|麻烦|thankyou|thanks|thx|3q"
_CLOSING = "好|行|ok|okay|收到|我?知道|我?明白|了解|懂|没事|没问题|可以|再见|拜拜|晚安|bye|88|那|就这样|不用|不需要|不要|算"
_KINDS = {
    "closing": _only(_CLOSING),
    "greeting": _only(_GREETING),
    "thanks": _only(f"{_THANKS}|{_GREETING}|{_CLOSING}"),
}
_CALLING = re.compile("老板娘?|亲亲?|商家|店家")
_YES = _only("需要|要|好|行|可以|是|对|转|ok|yes|麻烦|谢谢")
_NONE = re.compile(
    "(?:以上|这些|这几个)?[都全]?(?:不是|不对|没有)(?:我要问|我想问|我要|这个|这些)?[的啊呀哦]*|none|0"
)
_NUMBER = re.compile("我?[选要问]?第?([123一二三])[个条项]?[吧啊]?")
_WAITING = re.compile(
    "人呢|[还都]?没有?人(?:理|回|管|来|$)|有没有人|有人[吗么没]|^快点|^催一?下$|什么时候回|还要等"
)
LONGEST = 30


def kind_of(text: str) -> str | None:
    letters = alphanumeric(normalise(text))
    if not letters or _CALLING.fullmatch(letters):
        return "greeting"
    return next(
        (kind for kind, only in _KINDS.items() if len(letters) <= LONGEST and only.fullmatch(letters)), None
    )


def is_waiting(text: str) -> bool:
    letters = alphanumeric(normalise(text))
    return len(letters) <= 10 and bool(_WAITING.search(letters))


def says_yes(text: str) -> bool:
    return bool(_YES.fullmatch(alphanumeric(normalise(text))))


def says_none(text: str) -> bool:
    return bool(_NONE.fullmatch(alphanumeric(normalise(text))))


def picked_number(text: str) -> int | None:
    found = _NUMBER.fullmatch(alphanumeric(normalise(text)))
    return "123一二三".index(found[1]) % 3 + 1 if found else None
