"""The API that answers a staff question from the articles and documents."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.ask import Asked, ask
from knowledge.ask.serializers import AskRequestSerializer, AskResponseSerializer
from knowledge.tenants.actors import Permission
from knowledge.web.api import ERRORS, MerchantView


class AskView(MerchantView):
    permission = Permission.VIEW

    @extend_schema(request=AskRequestSerializer, responses={200: AskResponseSerializer, **ERRORS})
    def post(self, request: Request) -> Response:
        """Answer a staff question from the articles and documents, with sources. Not for customers."""
        asked = Asked(**self.read(AskRequestSerializer))
        answer = ask(asked, by=self.actor)
        return Response(AskResponseSerializer(answer).data)
