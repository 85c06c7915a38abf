"""Error responses: JSON for the API, a page that says what to do next for people."""

from typing import Any

from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/v1/", "/mcp"))


def respond(request: HttpRequest, status: int, code: str, message: str, **context: Any) -> HttpResponse:
    if is_api(request):
        body = {"error": {"code": code, "message": message}}
        return JsonResponse(body, status=status, json_dumps_params={"ensure_ascii": False})
    return HttpResponse(
        render_to_string("tenants/error.html", {"message": message, **context}), status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return respond(request, 400, "unknown_host", _("Add this host name to SHOPKB_ALLOWED_HOSTS."))
    if isinstance(exception, RequestDataTooBig):
        return respond(request, 413, "too_large", _("The request is larger than 1 MB."))
    message = str(exception) if isinstance(exception, BadRequest) else ""
    return respond(request, 400, "bad_request", message or _("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 403, "forbidden", str(exception) or _("Your role or key does not allow this."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 404, "not_found", _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return respond(request, 500, "server_error", _("Something went wrong on our side. Please try again."))


def outdated_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Switching merchant renews the CSRF token, so a form left open in another tab ends up here."""
    hidden = ("csrf", "password")
    typed = [
        value for name, value in request.POST.items() if value and not any(word in name for word in hidden)
    ]
    message = _("This page was opened before you switched shops or logged in again, so nothing was saved.")
    return respond(
        request, 403, "outdated_form", message, typed=typed if request.user.is_authenticated else []
    )
