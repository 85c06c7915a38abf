"""The ways in which customers word each kind of question about the menu."""

import re

from knowledge.text.numerals import NUMBER
from knowledge.text.prices import UNITS
from support.bot.menu import words
from support.bot.menu.questions import Kind

ASKING = r"(?:吗|么|嘛|不|没有?|伐|吧|啊|呀|咩|呢|喃|嘅|\?)"
WHICH = "有[啥什哪些几咩]|都有些|都有|哪[些个种款几样]|几[种款样]|[啥么]种类|别的|其[他它]的?.?[吗么嘛不没]|挑[一个]|菜单"
_PATTERNS = {
    Kind.CHEAPEST: "最便宜|最实惠|最低|最划算|便宜点?的(?:有|是)",
    Kind.RECOMMEND: r"推荐|好介绍|介绍一?下|招牌(?![\u4e00-\u9fff]{3})|招牌[是菜有报]|特色|必点|[啥么个种款些].{0,2}最?好[吃喝]|卖得?的?最?好|点的?[得人]最?多|最火|爆款|不知道[吃喝点][啥什]",
    Kind.SIZES: rf"几[个种]?(?:规格|[份分]量|杯型|尺寸|大小)|[啥么些](?:规格|杯型|尺寸)|规格|杯型|分大小|几种.?[份分]量|大小[份碗杯之]|多大|几寸|多重|(?:几|多少)[{UNITS.replace('块', '')}克毫](?!人|味|口味|辣)|[大中小][份碗杯]的?[吗么嘛不没]|[桶瓶盒]装|单[个卖]",
    Kind.OPTIONS: r"辣|甜度|[几啥么些个种]口?味|口味|味道|糖|[去少加多]冰|[冰热冻温][的嘅]|常温|[做要是]热|做法|选|[啥么]酱",
    Kind.CONTENTS: "里[面头边]?都?[有是放装]|[啥么]馅|配料|原料|食材|成分|[啥么]做|[放用夹带含配]的?了?[是都些]*[啥什哪]|是个?[啥什哪]|包[含括]|都?有[啥什哪]|[啥么](?:肉|料|东西)|区别",
    Kind.AVAILABLE: rf"有没[有得]|有木有|有[冇无]|[有卖]的?{ASKING}|[有卖].{{1,12}}{ASKING}|卖完|卖光|能点|还有|有货",
}
BY_KIND = {kind: re.compile(pattern) for kind, pattern in _PATTERNS.items()}
PRICE = re.compile(words.PRICE)
SUM = re.compile("一共|总共|共多|共几|合计|总价|埋单|加起来|一起多|算一?下|算算")
BUDGET = re.compile(
    rf"预算[就只有是]*({NUMBER})|(?:就|只有|剩)({NUMBER})[元块]|({NUMBER})(?:[元块]钱?)?(?:[以之]?内|以下)|({NUMBER})[元块]钱?(?:左右|了)?\W*(?:能|可以|够|有[啥什没]|[吃喝点买])"
)
PARTY = re.compile(rf"({NUMBER}|[几])[个口]?(?:大?人|口)(?![餐份套])")
FOR_A_PARTY = re.compile("[吃喝点选][点些]?[啥什哪]|套餐|推荐|合适|划算|怎么点|咋点|有啥|想[要吃喝]")
MILD = re.compile("不辣|不[能要吃太]+辣|吃不[了得]辣|怕辣|清淡")
HOLDS = re.compile(
    rf"(有没有|含不含|放没放|加没加|带不带|含有?|[放加]了|[有放带])(?!啥|什|哪|几|没|的|卖)([\u4e00-\u9fff]{{1,4}}?)(?:成分|在里面?)?{ASKING}*(?=\W|$)"
)
WITHOUT = re.compile(rf"(?:不含|没有?|不放|不带|含|有)({words.ALLERGENS.pattern})")
DECLARED = re.compile(rf"({words.ALLERGENS.pattern})都?[有会]?点?(?:过敏|不耐)")
NOT_THIS = re.compile("(?:不要|不是|除了)$")
BETWEEN_LINES = re.compile(r"再?[加带配]上?|[和跟与再+、,;。]|还有|另外| (?=\S)")
# These are about an order, a fee or a rule, whatever dish they name.
NOT_THE_MENU = re.compile(
    "我点的|下的单|自带|[刚那这上]一?单|订单|取消|退[款钱单掉货]|备注|换成?(?![大中小成])|改成|发票|配送|起送|运费|打包|包装|分开|餐具|筷子|优惠|满减|券|会员|"
    "多久|几点|怎么是|给成|送[到不吗]|加热|保存|放多久|新鲜|现[做炸包杀]|活的|清真|热量|卡路里|怎么吃|算重量|建议|工具|押金|要还|还给|地址|电话"
)
DESCRIBE = re.compile("介绍|怎么?样|咋样|如何")
WHICH_HOLDS = re.compile(rf"(?:哪[些个几种样]|啥|什么).{{0,3}}[有含放带]了?({words.ALLERGENS.pattern})")
AVOIDED = re.compile(
    rf"(?:不能?[吃碰沾]|吃不[了得]|忌|不要|别放)({words.ALLERGENS.pattern})|{DECLARED.pattern}"
)
# What may stand around a question on allergens without being another dish.
NO_SUBJECT = re.compile(
    "过敏[原源]?|致敏[原物]?|不耐受?|成分|孩子|小孩|宝宝|老人|朋友|家[里人]|知道|确[认定]|到底|其[他它]|别的|这[道款俩]|里边|那么|还是|或者|之类|[汤酱馅汁]料?"
)
