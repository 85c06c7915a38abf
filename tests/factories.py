import factory
from factory.django import DjangoModelFactory, Password

from knowledge.tenants.models import Membership, Shop, User
from knowledge.tenants.scope import merchant_scope

PASSWORD = "a long test password"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence("person{}".format)
    password = Password(PASSWORD)


class MembershipFactory(DjangoModelFactory):
    class Meta:
        model = Membership

    user = factory.SubFactory(UserFactory)

    @classmethod
    def _create(cls, model_class, *args, **kwargs):
        with merchant_scope(kwargs["merchant"]):
            return super()._create(model_class, *args, **kwargs)


class ShopFactory(DjangoModelFactory):
    class Meta:
        model = Shop

    code = factory.Sequence("{:03}".format)
    name = factory.LazyAttribute(lambda shop: f"{shop.code}号店")


class ArticleValues(factory.DictFactory):
    """Articles are written through their action, never straight into the table."""

    key = factory.Sequence("article-{}".format)
    title = "营业时间"
    content = factory.LazyAttribute(lambda values: f"关于{values.title}的说明。")
