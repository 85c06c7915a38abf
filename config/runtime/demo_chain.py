"""The demo's second merchant: a small milk-tea chain."""

from knowledge.articles.overrides import override
from knowledge.chains.shop_sheets import import_shops, read
from knowledge.changes import Edit, propose
from knowledge.models import Article, ChangeSource, Fact, OverrideMode, Status
from knowledge.onboarding.merchants import open_merchant
from knowledge.presets.starters import FACT_EXAMPLES
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import Membership, Merchant, Role, Shop, User
from knowledge.tenants.scope import merchant_scope

SLUG = "demo-chain"
FACTS = FACT_EXAMPLES | {
    "营业时间": "每天10:00到22:00",
    "人工客服时间": "每天10:00到22:00",
    "招牌菜": "黑糖珍珠奶茶",
    "起送价": "15元",
}
SHOPS = """门店编号,门店名称,区域,门店地址,营业时间,配送费
main,中心广场店,城中,中心广场1号,,
007,大学城店,城东,学府路7号,每天09:00到23:30,2元起
117,高铁站店,城北,站前街117号,每天07:00到21:00,
"""


def create(owner: User) -> Merchant:
    """Create the chain under an existing owner, so that one login shows both demo merchants."""
    opened = open_merchant(SLUG, "一盏茶连锁（演示）", template="milk-tea")
    operator = Actor.operator(opened.merchant)
    with merchant_scope(opened.merchant):
        Membership.objects.filter(merchant=opened.merchant).delete()
        Membership.objects.create(user=owner, role=Role.OWNER)
        edits = [Edit(Fact, {"name": name, "value": value}) for name, value in FACTS.items()]
        edits += [Edit.of(article, status=Status.PUBLISHED) for article in Article.objects.all()]
        propose(edits, by=operator, door=ChangeSource.TEMPLATE, approved=True)
        import_shops(read(SHOPS.encode()).rows, by=operator, source="demo", approved=True)
        # One override, which head office's later edit leaves drifted.
        hours = Article.objects.get(topics__contains=["hours"])
        override(
            hours,
            Shop.objects.get(code="007"),
            OverrideMode.OWN,
            "本店营业时间是{{营业时间}}，寒暑假提前到20:00打烊。",
            by=operator,
        )
        propose(
            [Edit.of(hours, content=f"{hours.content}法定节假日照常营业。")],
            by=operator,
            door=ChangeSource.ADMIN,
        )
    User.objects.filter(username=opened.username).delete()
    return opened.merchant
