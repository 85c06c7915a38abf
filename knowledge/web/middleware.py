"""Middleware that chooses a request's language, and refuses requests that no view could use."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from knowledge.web.errors import is_api, respond

Handler = Callable[[HttpRequest], HttpResponse]


def choose_language(get_response: Handler) -> Handler:
    """Choose the language. Pages are Chinese until the user switches, and the API follows Accept-Language."""

    def middleware(request: HttpRequest) -> HttpResponse:
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if is_api(request):
            chosen = translation.get_language_from_request(request)
        request.LANGUAGE_CODE = chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        with translation.override(request.LANGUAGE_CODE):
            return get_response(request)

    return middleware


def reject_unusable_requests(get_response: Handler) -> Handler:
    """Refuse an oversized upload, and NUL in an address or a form, since PostgreSQL cannot hold it.

    A JSON body is checked by its serializer's fields instead.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not is_api(request) and length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            return respond(
                request, 413, "too_large", translation.gettext("The file is larger than 20 MB. Split it.")
            )
        if any("\0" in text for text in _submitted_texts(request)):
            raise BadRequest(translation.gettext("Null characters are not allowed."))
        return get_response(request)

    return middleware


def _submitted_texts(request: HttpRequest) -> list[str]:
    """Return the path, and every name and value in the query string and in a page's form."""
    sources = [request.GET] if is_api(request) else [request.GET, request.POST]
    texts = [request.path]
    for source in sources:
        for name, values in source.lists():
            texts += [name, *values]
    return texts
