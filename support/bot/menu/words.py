"""The words in which customers speak of food."""

import re

from knowledge.text.numerals import NUMBER
from knowledge.text.prices import UNITS


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


PRICE = _any_of(
    """多少钱 多少米 多少$ 多少[啊呀呢一] 好多钱 几多钱 几钱 几多$ 多钱 几块 几元 几蚊 几钿 几毛 什么价 啥价 价格 价钱 价位 单价 售价 咋卖 怎么卖 怎样卖
    怎么算钱 咋算钱 怎么收费 要钱 收费 收钱 贵不贵 贵吗 多少(?=\\W) how.?much"""
)
# Words that are no part of a shortened name, though a whole name may hold them.
STOP = re.compile(
    _any_of(
        f"""{PRICE.replace("|", " ")} 多少 请问 问一?下 你们家? 你家 咱们?家? 店里 老板娘? 你好 您好 我们? 这个? 那个? 这些 那些 那种 那款 那杯
        普通 招牌 推荐 特色 好吃 好喝 今天 现在 还有 有没有 有木有 没有 可以 能不能 什么 哪些 哪个 哪种 几种 几个 一共 总共 一起 里面 里头 过敏[原源]?
        配料 口味 味道 辣不辣 不辣 最便宜 便宜 以内 预算 分量 份量 规格 东西 [大中小][份碗杯的号锅盒] 有[无冇咩] 得唔得 埋单 汤底 锅底 蘸料 合适 那个 哪款 一下 一点 单点 想要 想吃 想喝 另外 喝的 吃的 做的 放的
        在里面 里边 分大小.? 几[{UNITS}] 下酒 喝酒 {NUMBER}[{UNITS}人]"""
    )
    + "|[的了吗么嘛呢喃啊呀吧哦哈呗啥咋有没不要想吃喝点来给买卖是和跟与加再还都也就能做含放带用里个份各它他请帮算选换问好得下才只总俩仨]"
)
# Question words that people type in pinyin, along with a dish's name.
PINYIN = {
    "duo ?shao ?qian": "多少钱",
    "jia ?ge": "价格",
    "ji ?kuai": "几块",
    "da ?fen": "大份",
    "xiao ?fen": "小份",
    "da ?bei": "大杯",
    "you ?ma": "有吗",
}
# The last character of most dishes' names.
HEADS = "面粉饭粥汤茶饺蛋串包虾鱼鸡鸭饼堡线肉菜蟹奶酒汁糕锅翅排卷馍肠条丸腐"
FOOD = set(
    HEADS
    + """猪牛羊驴鹅兔蛙鳝鲈鲤鲫鳕鱿鲍贝蚝蛤螺蛳参腩腿爪蹄肚肝腰血骨脖馅米麦麻辣酸甜咸香椒葱姜蒜韭芹菇菌笋藕薯芋豆瓜茄椰莓桃橙柠檬芒榴莲梨蕉萄枣
    果啡咖拿铁摩酪乳糖蜜芝酥挞冰淇淋沙啤乐碧饮浆馄饨馒糍粑烧烤炸炒煎蒸煮卤炖焖拌凉烫冒煲羹披萨寿司鲜笼削盖浇扒丁丝片块柳抹藻卡雪脑鸽菠甘露贝刺冬妇罗苕油翅"""
) - set(" \n")
# Common dishes that their characters do not give away.
OTHER_DISHES = set(
    """可乐 芬达 美年达 王老吉 加多宝 红牛 脉动 汽水 矿泉水 凉皮 面皮 擀面皮 油条 麻团 粽子 烧卖 锅贴 抄手 汤圆 元宵 生煎 青团 锅盔 火烧 窝头 春卷
    泡芙 法棍 可颂 贝果 吐司 曲奇 布丁 司康 欧包 马卡龙 提拉米苏 甜甜圈 布朗尼 慕斯 三明治 热狗 圣代 甜筒 蛋挞 美式 生蚝 烤串 关东煮 麻辣拌""".split()  # noqa: SIM905
)
ALLERGENS = re.compile(
    _any_of(
        """花生[碎米酱油]? 坚果 果仁 核桃 杏仁 腰果 榛[子果] 芝麻酱? 麻酱 [鸡鸭]?蛋[类清黄]? 牛奶 奶制品 乳制品 乳糖 奶 小麦 麸质 面筋 [大黄]豆 豆制品
        海鲜 虾[仁皮米]? 蟹 螃蟹 鱼类? 贝类 芒果 菠萝 芹菜 芥末"""
    )
)
# An allergen that is recorded under the first word also concerns whoever asks about the others, and the reverse.
KINDRED = [
    "坚果 果仁 核桃 杏仁 腰果 榛 开心果 松子",
    "奶 乳 芝士",
    "小麦 麸质 面筋",
    "大豆 黄豆 豆制品",
    "海鲜 虾 蟹 鱼 贝 蚝 甲壳 软体",
    "芝麻 麻酱",
    "蛋",
    "花生",
]
# What customers call a part of the menu, and the headings that it may stand under.
SECTION_WORDS = {
    "喝的|饮料|饮品|酒水|喝点?[啥什]|能喝": "饮|酒水|茶|咖啡|汁|奶|喝",
    "凉菜|冷菜|小菜|凉的": "凉|冷|小菜",
    "小吃|小食|零食": "小吃|小食|炸|轻食",
    "主食": "主食|面|饭|粉|饺|馄饨|米线",
    "加料|小料|配菜|能加[啥什]": "加料|小料|配菜|加购",
    "甜品|甜点|点心": "甜|烘焙|糕",
    "素菜|蔬菜|吃素|素的|素食": "素|蔬",
    "荤菜|肉菜|荤的": "荤|肉",
    "套餐": "套餐",
}
DRINKS = re.compile(SECTION_WORDS["喝的|饮料|饮品|酒水|喝点?[啥什]|能喝"])
# These are not a meal by themselves, so they are no answer to "what is cheapest?".
EXTRAS = re.compile("加料|小料|配菜|加购|单点不送|蘸料|调料|酱料|餐具|打包")
SPICY = re.compile("(?<![不无免])辣|红油|泡椒|剁椒|小米椒|藤椒|水煮|干锅")
MILD = re.compile("[不无免]辣|清淡|原味")
RECOMMENDED = re.compile("招牌|推荐|必点|热销|爆款|人气|镇店|销量|卖得最好")
