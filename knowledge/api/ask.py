from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.ask import Asked, ask
from knowledge.ask.serializers import AskRequest, AskResponse
from knowledge.tenants.actors import Right
from knowledge.web.api import ERRORS, MerchantView


class Ask(MerchantView):
    right = Right.VIEW

    @extend_schema(request=AskRequest, responses={200: AskResponse, **ERRORS})
    def post(self, request: Request) -> Response:
        """Answer a staff question from the articles and documents, with sources. Not for customers."""
        return Response(AskResponse(ask(Asked(**self.read(AskRequest)), by=self.actor)).data)
