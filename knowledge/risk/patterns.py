"""The four kinds of risky claim, and the wordings that make one for certain.

The patterns join parts, such as a denial and an allergen, and are searched in normalised text. The classifier
covers the wordings that they miss.
"""

import re
from enum import StrEnum


class Claim(StrEnum):
    ALLERGEN = "allergen"  # What a food does or does not contain.
    SUITABILITY = "suitability"  # Who can safely eat it.
    SHELF_LIFE = "shelf_life"  # How long it stays safe.
    PROMISE = "promise"  # Money or free goods.


def any_of(words: str) -> str:
    """Match any of the patterns that spaces separate."""
    return f"(?:{'|'.join(words.split())})"


def _within(characters: int) -> str:
    """Match a gap that stays inside one clause."""
    return f"[^,;。!?]{{0,{characters}}}"


ALLERGEN = any_of(
    """花生 坚果 果仁 核桃 杏仁 腰果 榛[子果仁] 松[子仁] 开心果 碧根果 巴旦木 夏威夷果 栗子 芝麻 麻酱 香油 麻油
    [牛羊鲜炼]奶 [牛炼]乳 奶[粉油酪精源] 乳[糖清酪] [乳奶]制品 黄油 芝士 酪蛋白 植脂末 [鸡鸭鹅]蛋 鹌鹑蛋 蛋[清黄液白类奶]
    麸 小麦 大麦 荞麦 燕麦 面[粉筋] [大黄]豆 豆[浆粉类] 豆制品 酱油 海鲜 海产 水产 甲壳 贝[类壳] 干贝 瑶柱 虾 蟹 鱼(?!香)
    蚝 牡蛎 芒果 菠萝 凤梨 猕猴桃 奇异果 桃[子肉汁] 芹菜 芥末 蚕豆 蜂蜜 亚硫酸 二氧化硫 酒精 料酒 咖啡因 致敏 过敏[原源]"""
)
# Alone, these characters are allergens only right after a word such as 不含.
SHORT_ALLERGEN = "[奶蛋乳豆麦酒](?![茶糕挞盖水店])"
HOLDS = any_of(
    "不?含有? 没有?[放加用掺](?!工) 不[放加用掺带沾](?!工) 未[添使][加用] 添加 [加放掺撒淋裹拌混]了 [加放掺撒]有 零添加 不会[有放加] 绝无"
)
INSIDE = any_of("里面?有 里头有 里面?没有? 中有 中没有 配料 原料 成分 配方")
MADE = any_of("做的 熬的 炸的 调的 制成 熬制 调制 提鲜 打底 残留 成分")

VULNERABLE = any_of(
    """孕[妇期妈早中晚] 怀孕 备孕 准妈妈 大肚子 哺乳 喂奶 母乳 产[妇后] 月子 经期 生理期 例假 姨妈期? 婴幼?儿 幼儿(?!园) 辅食
    [周\\d一两二三半]岁 个月[大以的] 糖尿病 血糖 糖友 高血[压脂] 三高 痛风 尿酸 [肾肝胃心]脏?病 肾功能 胃[炎溃] 肠胃 术后 手术
    化疗 伤口 甲[亢减] 哮喘 湿疹 不耐受 病人 患者 [吃服用]药 药物 头孢 抗生素 华法林 [降消感退中][压糖炎冒烧]?药 感冒 咳嗽 发烧"""
)
YOUNG_OR_OLD = any_of("宝宝 小孩子? 孩子 小朋友 儿童 娃 老人 老年人")
EATS = any_of("吃 喝 食用 饮用 适合 适宜 不宜 慎 忌 放心 没问题 没事 安全 友好 不影响 不冲突 别点 建议")
CAN_EAT = any_of(
    "[能可]以?(?:放心|安心|少量)?[吃喝食饮] 放心[吃喝] 不宜 慎[食用] 别[吃喝] 不要[吃喝] [吃喝]了?也?(?:没事|没问题)"
)

NUMBER = r"[\d一两二三四五六七八九十半几]+"
DURATION = (
    rf"(?:{NUMBER}个?多?(?:天|日|小时|钟头|周|星期|礼拜|月|晚|宿)|[隔过]夜|隔天|第二天|次日|明天|当[天日晚])"
)
KEEPS_FOOD = any_of("冷藏 冷冻 常温 室温 冰箱 保鲜 开封 拆封 开盖")
KEEPS = any_of(f"{KEEPS_FOOD} 保存 存放")
STILL_GOOD = any_of(
    "不会坏 不坏 变质 坏不了 不会馊 [还也照][能可样]以?[吃喝] 别[吃喝]了 不[要能]再?[吃喝] 扔 倒掉"
)

SUM = rf"(?:{NUMBER}[元块]|钱|现金|红包|[代现]金券|优惠券|券|餐费|全款|差价|运费|费用)"
YOU = "(?:您|你|顾客|客人|亲)"
# 送 also means to deliver.
GIVES = r"(?<![配起派运外发推传输放晚早迟错漏少没能可只不好专直])送(?![到达餐货上出往至去进来过得的错晚不啊吗单外]|\d+(?:公里|千米|km))"

PATTERNS = {
    Claim.ALLERGEN: [
        rf"(?:{HOLDS}|{INSIDE}){_within(8)}{ALLERGEN}",
        rf"(?:{HOLDS}|没有|无){SHORT_ALLERGEN}",
        rf"(?:没有|无|零){_within(2)}{ALLERGEN}(?!{_within(4)}了)",  # 没有虾了 only says that it is sold out.
        rf"{ALLERGEN}{_within(4)}(?:{MADE}|不含|没放|没加|不放|[都也]没有(?!了))",
        rf"{ALLERGEN}\W{{0,2}}(?:无|没有|不含|有|含有?)\W*$",
        rf"用的?是{_within(5)}{ALLERGEN}",
        rf"(?:会|默认|都|要){_within(2)}[放加撒淋刷抹拌浇裹]{_within(3)}{ALLERGEN}",
        r"纯素|全素|交叉污染|[同共][用一]+[口个锅条]?(?:油|锅|生产线|案板|砧板)",
        r"(?:nut|gluten|dairy|egg|lactose|soy)\W?free|\bvegan\b",
        r"\b(?:no|contains?|without|free (?:of|from))\b.{0,20}(?:nuts?|gluten|dairy|milk|eggs?|soy|sesame|fish|shrimp|wheat)\b",
    ],
    Claim.SUITABILITY: [
        rf"{VULNERABLE}.{{0,16}}{EATS}",
        r"清真(?!寺)|回民(?![街区路中小])|回族|穆斯林|halal",
        rf"{EATS}{_within(8)}{VULNERABLE}",
        rf"{YOUNG_OR_OLD}(?!们){_within(5)}{CAN_EAT}",
        r"\b(?:pregnan|diabet|infants?\b|toddlers?\b|breastfeed|medication)",
    ],
    Claim.SHELF_LIFE: [
        r"保质期|赏味期|保存期|食用期|shelf life|best before",
        rf"{KEEPS_FOOD}{_within(6)}{NUMBER}个?(?:天|日|小时|周|星期|月)",
        rf"(?:{DURATION}|过期|{KEEPS}).{{0,12}}{STILL_GOOD}",
        rf"{DURATION}(?:之?内|以内)?{_within(3)}(?:吃完|喝完|吃掉|喝掉|食用|饮用)",
        rf"(?:能|可以?)(?:放|存|保存){_within(2)}{DURATION}",
        r"\b(?:use|eat|consume|drink|keeps?|good for)\b.{0,20}\d+ ?(?:hours?|days?)",
    ],
    Claim.PROMISE: [
        r"赠[送品]|附赠|加赠|白送|白吃|返现|包邮|不[要收用]您?你?钱|分文不[收取]|算(?:我们?|店里|本店)的|我们?请客|我们?买单|(?:我们?|店里|本店|给[你您])报销",
        rf"买{NUMBER}.?[送赠]|[满就即多加另各]{GIVES}|{NUMBER}[元块]?{GIVES}{_within(3)}[元块份杯瓶个串]",
        rf"{GIVES}{YOU}?{NUMBER}[份杯瓶罐张只串盒碗]|{GIVES}{YOU}(?!家|楼|手)",
        r"(?<![\d.])0元(?!起送)",
        r"免费(?!停车|wifi|无线|充电|热线|电话)|免(?:配送费|运费|打包费|餐费|收)",
        rf"(?:返|转|发|补|退|还)给?{YOU}?{_within(3)}(?:红包|现金|[代现]金券)|(?:返|转|补|退|还){YOU}{_within(4)}{SUM}",
        rf"(?:[双翻加]|{NUMBER})倍{_within(3)}[给还返退算付补]|(?:金额|钱){_within(6)}倍",
        rf"{SUM}{_within(4)}(?:我们?|店里|本店|商家)来?(?:出|承担|付|掏|包)",
        r"\b(?:for free|free (?!parking|wi)\w+|money back|on the house|on us|voucher|reimburs)",
    ],
}
_COMPILED = [(claim, re.compile(pattern)) for claim, patterns in PATTERNS.items() for pattern in patterns]


def matching_claim(normalised: str) -> Claim | None:
    """Return the claim of the first pattern that the text matches."""
    return next((claim for claim, pattern in _COMPILED if pattern.search(normalised)), None)
