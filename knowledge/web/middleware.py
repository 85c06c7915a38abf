from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from knowledge.web.errors import is_api, respond

Handler = Callable[[HttpRequest], HttpResponse]


def choose_language(get_response: Handler) -> Handler:
    """Pages are Chinese until the user switches; the API follows Accept-Language."""

    def middleware(request: HttpRequest) -> HttpResponse:
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if is_api(request):
            chosen = translation.get_language_from_request(request)
        request.LANGUAGE_CODE = chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        with translation.override(request.LANGUAGE_CODE):
            return get_response(request)

    return middleware


def reject_unusable_requests(get_response: Handler) -> Handler:
    """Oversized uploads, and NUL in an address or a form: PostgreSQL cannot hold it. JSON fields check their own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not is_api(request) and length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            return respond(
                request, 413, "too_large", translation.gettext("The file is larger than 20 MB. Split it.")
            )
        sources = [request.GET] if is_api(request) else [request.GET, request.POST]
        texts = [text for source in sources for name, values in source.lists() for text in (name, *values)]
        if any("\0" in text for text in (request.path, *texts)):
            raise BadRequest(translation.gettext("Null characters are not allowed."))
        return get_response(request)

    return middleware
