"""The application with one more route: the least that a view on this stack can do."""

from config.wsgi import application

# isort: split
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from config import urls
from knowledge.tenants.actors import Permission
from knowledge.tenants.models import Activity, Shop
from knowledge.tenants.scope import merchant_scope
from knowledge.web.api import MerchantView

__all__ = ["application"]


class Bare(MerchantView):
    permission = Permission.ASK

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        self.perform_authentication(request)  # No rate limit: that is one of the answer's costs.

    def post(self, request: Request) -> Response:
        with merchant_scope(request.auth.merchant):  # type: ignore[union-attr]
            name = Shop.objects.earliest("pk").name
            return Response({"id": Activity.objects.create(actor=name, subject=self.body()["text"]).pk})


urls.urlpatterns.append(path("api/bare", Bare.as_view()))
