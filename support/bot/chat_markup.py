"""Removes what chat apps add to a message: quotations, stickers and the marks left by attachments."""

import re
from pathlib import Path

_STICKERS = [
    name
    for line in Path(__file__).with_name("stickers.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for name in line.split()
]
# An English sticker is a capitalised word, such as [Facepalm].
_STICKER = re.compile(
    rf"[\[【](?:{'|'.join(_STICKERS)}|[A-Z][A-Za-z]{{1,14}}!?)[\]】]|/:[:,@]?[!-~][A-Za-z)]{{0,7}}"
)
_ATTACHMENT = re.compile(
    r"[\[【](?:图片|圖片|照片|视频|语音|文件|位置|链接|小程序|聊天记录|Photo|Image|Video)[\]】]"
)
_QUOTATIONS = [
    # WeChat and WeCom put the quoted message first, and a line of dashes under it.
    re.compile(r"\A(?:这是一条引用/回复消息[：:]\s*)?[「\"“].*[」\"”]\s*(?:[-—] ?){3,}", re.DOTALL),
    re.compile(r"\A[\[【]?(?:引用|回复)[\]】]?[ ：:]*[「“\"][^」”\"]*[」”\"][：:]?"),
    re.compile(r"\A「[^」：:]{1,30}[：:][^」]*」"),
    re.compile(r"^(?:> |[\[【]引用[\]】]|引用[：:]).*\n", re.MULTILINE),
    re.compile(r"\n(?:> |[\[【]引用[\]】]|引用[：:]).*\Z"),
]


def own_words(text: str) -> str:
    """Return what the customer has just written. A quotation with nothing added counts as written again."""
    written = text
    for quotation in _QUOTATIONS:
        written = quotation.sub("", written)
    if not written.strip():
        written = text
    return _STICKER.sub(" ", _ATTACHMENT.sub(" ", written)).strip()


def has_attachment(text: str) -> bool:
    return bool(_ATTACHMENT.search(text))
