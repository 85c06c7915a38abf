from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from knowledge.api.serializers import (
    ArticleFilter,
    ArticlePatch,
    ChangeStatus,
    NewArticle,
    Paging,
    RestoreRequest,
    StoredArticle,
    Version,
    page_of,
)
from knowledge.articles.actions import restore, save_article
from knowledge.changes.proposals import Outcome
from knowledge.models import Article, Change, Door
from knowledge.tenants.actors import Right
from knowledge.tenants.scope import inside
from knowledge.web.api import ERRORS, MerchantView

WRITTEN: dict[Any, Any] = {200: StoredArticle, 202: ChangeStatus, **ERRORS}


class ArticleView(MerchantView):
    right = Right.VIEW

    @staticmethod
    def articles() -> QuerySet[Article]:
        return Article.objects.select_related("category__parent", "usage", "shop")

    def fields(self, shape: type[Serializer], article: Article | None) -> dict[str, Any]:
        serializer = shape(article, self.body(), context={"merchant": self.actor.merchant})
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def written(self, outcome: Outcome, article: Article | None) -> Response:
        if outcome.waiting:
            return Response(ChangeStatus(outcome.waiting[0]).data, 202)
        stored = self.articles().get(pk=article.pk if article else outcome.applied[0].target_id or 0)
        return Response(StoredArticle(stored).data, 200 if article else 201)


class ArticleList(ArticleView):
    @extend_schema(
        operation_id="list_articles",
        parameters=[ArticleFilter],
        responses={200: page_of(StoredArticle), **ERRORS},
    )
    def get(self, request: Request) -> Response:
        """List articles, oldest first."""
        query = self.read(ArticleFilter, request.query_params)
        rows = self.articles().filter(**{name: query[name] for name in ("key", "status") if name in query})
        with inside(self.actor.merchant):
            rows = rows.filter(pk__gt=query.get("after", 0)).order_by("pk")
            return self.page(rows, StoredArticle, "pk", query["limit"])

    @extend_schema(
        request=NewArticle,
        responses={201: StoredArticle, 202: ChangeStatus, **ERRORS},
    )
    def post(self, request: Request) -> Response:
        """Add an article. A high-risk one waits for a person's approval (202)."""
        with inside(self.actor.merchant):
            fields = self.fields(NewArticle, None)
            outcome = save_article(fields, None, by=self.actor, door=Door.API, reason=fields["reason"])
            return self.written(outcome, None)


class ArticleDetail(ArticleView):
    @extend_schema(responses={200: StoredArticle, **ERRORS})
    def get(self, request: Request, article_id: int) -> Response:
        """Read an article."""
        with inside(self.actor.merchant):
            return Response(StoredArticle(get_object_or_404(self.articles(), pk=article_id)).data)

    @extend_schema(request=ArticlePatch, responses=WRITTEN)
    def patch(self, request: Request, article_id: int) -> Response:
        """Change some fields; `base_version` is required. To take it down, set `status` to `archived`."""
        with inside(self.actor.merchant):
            article = get_object_or_404(Article, pk=article_id)
            fields = self.fields(ArticlePatch, article)
            base, reason = fields["base_version"], fields["reason"]
            outcome = save_article(
                fields, article, by=self.actor, door=Door.API, base_version=base, reason=reason
            )
            return self.written(outcome, article)


class Versions(ArticleView):
    @extend_schema(parameters=[Paging], responses={200: page_of(Version), **ERRORS})
    def get(self, request: Request, article_id: int) -> Response:
        """List an article's versions, newest first."""
        query = self.read(Paging, request.query_params)
        with inside(self.actor.merchant):
            article = get_object_or_404(Article, pk=article_id)
            rows = article.history.filter(version__lt=query.get("after", article.version + 1))
            rows = rows.select_related("category__parent").order_by("-version")
            return self.page(rows, Version, "version", query["limit"])


class Restore(ArticleView):
    @extend_schema(request=RestoreRequest, responses=WRITTEN)
    def post(self, request: Request, article_id: int) -> Response:
        """Make an old version's content the next version."""
        with inside(self.actor.merchant):
            article = get_object_or_404(Article, pk=article_id)
            return self.written(restore(article, **self.read(RestoreRequest), by=self.actor), article)


class ChangeDetail(ArticleView):
    @extend_schema(responses={200: ChangeStatus, **ERRORS})
    def get(self, request: Request, change_id: int) -> Response:
        """See what became of a write that had to wait."""
        with inside(self.actor.merchant):
            return Response(ChangeStatus(get_object_or_404(Change, pk=change_id)).data)
