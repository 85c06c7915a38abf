"""Takes out of a chat what must not become knowledge: courtesies, personal details and one-off gestures."""

import re

import rjieba

from knowledge.text import markup
from knowledge.text.normalise import alphanumeric
from knowledge.text.privacy import LABEL, mask

CUSTOMER = "顾客"
LONGEST_FRAGMENT = 6  # A customer's clause is dropped if no more characters remain without its details.
_DETAIL = re.compile(LABEL.pattern + r"|(?:订?单号|尾号)[是为:： ]*\d+|\d{8,}")
_INTRODUCTION = re.compile(r"我(?:姓|叫(?![的了])|是顾客$)|收货人|我住")
_SHOP_PHONE = re.compile(r"(?:门店|店里|本店|我们|客服|前台)的?(?:电话|座机)?[是:： ]*\[电话\]")
_SURNAMES = "王李张刘陈杨赵吴周徐孙朱胡郭何林郑谢冯邓曹彭曾蒋蔡贾丁魏薛潘杜戴汪任范姚谭廖邹陆郝孔崔邱秦侯邵孟"
_TITLED = re.compile(
    rf"(?:欧阳|司马|(?![位的])[\u4e00-\u9fff])(?:先生|女士|小姐)|[{_SURNAMES}](?:姐|哥|总|阿姨|师傅|老师)"
)
_NOT_A_NAME = re.compile("陈[皮醋]|王老吉|胡[椒萝辣]|杨[梅枝]|李子|周[末边一二三四五六日]|谢谢")
_GESTURE = re.compile(
    r"[退赔补返送免减转][给还了]?[你您]|[给帮][你您].{0,4}[退赔补返送免减转]|[给帮][你您].{0,10}(?:券|折|红包)"
    r"|(?:退|赔|补偿|返)款?了?[¥￥]?[\d一二两三五十]|免单|算我的|不收[你您]?的?钱|下次.{0,4}[送补]"
)
_RULE = re.compile(r"如果|的话|一律|都[会可是]|凡是|一般|规定|每次|以上|超过|满\d")
_JUST_ONCE = re.compile("这[次单回顿]|本[次单]|今天|破例|已经?|了$")
_COURTESY = re.compile(
    f"(?:{CUSTOMER})?(?:亲亲?|[你您]好|好的?|嗯+|收到|在的?|(?:实在|非常|很)?(?:抱歉|不好意思|对不起).{{0,8}}|谢谢.{{0,6}}|感谢.{{0,8}}|不客气|祝.{{0,10}}"
    "|请?稍等.{0,4}|久等了|.{0,6}(?:[看查问]一?下|看看|查查|问问|核实|确认一下).{0,8}|.{0,4}(?:回复|答复|联系)[你您]|给[你您]添麻烦了)?[哈哦呀啊呢]*"
)


def scrub(text: str, one_offs: list[str], *, is_customer: bool = False) -> str:
    """Return the text without courtesies, personal details and one-off gestures.

    The gestures are added to `one_offs`. A customer's question loses only the detail itself, not its clause.
    """
    kept = []
    for sentence in markup.sentences(_SHOP_PHONE.sub("门店电话{{联系电话}}", mask(text))):
        clauses = []
        for clause in _clauses_of(sentence):
            clause = _without_names(clause.strip())
            if is_customer:
                without_details = _DETAIL.sub("", clause)
                if len(without_details) > LONGEST_FRAGMENT:
                    clause = without_details
            if _DETAIL.search(clause) or _INTRODUCTION.search(clause):
                continue
            if not is_customer and _is_one_off(clause, sentence):
                one_offs.append(clause)
            elif alphanumeric(clause) and not _COURTESY.fullmatch(clause):
                clauses.append(clause)
        if clauses:
            full_stop = "" if clauses[-1].endswith(("?", "？")) else "。"
            kept.append("，".join(clauses) + full_stop)
    return "".join(kept)


def _clauses_of(sentence: str) -> list[str]:
    """Split a sentence at commas, and at spaces between Chinese characters."""
    return re.split(r"[，,]|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])", sentence.rstrip("。！!；~～"))


def _is_one_off(clause: str, sentence: str) -> bool:
    """Return whether the clause gives something to this one customer, rather than stating a rule."""
    if not _GESTURE.search(clause):
        return False
    return bool(_JUST_ONCE.search(clause)) or not _RULE.search(sentence)


def _without_names(clause: str) -> str:
    words = rjieba.tag(_TITLED.sub(CUSTOMER, clause))
    return "".join(CUSTOMER if _is_name(word, part_of_speech) else word for word, part_of_speech in words)


def _is_name(word: str, part_of_speech: str) -> bool:
    # The tagger marks many dishes as names ("nr"), so it is believed only after a common surname.
    return (
        part_of_speech == "nr" and word[0] in _SURNAMES and 1 < len(word) < 4 and not _NOT_A_NAME.match(word)
    )
