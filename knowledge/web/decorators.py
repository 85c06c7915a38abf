"""Decorators that say who may open an admin page, and run it in the right merchant's scope."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from knowledge.tenants.actors import Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.scope import merchant_scope
from knowledge.web import errors
from knowledge.web.site import PageRequest, View, find_actor, site


def account_page(view: View) -> View:
    """Open a view to any logged-in user, outside every merchant."""
    return site.admin_view(view)


def merchant_page(
    permission: Permission, *, post: Permission | None = None, in_transaction: bool = True
) -> Callable[[View], View]:
    """Run and render a view in the scope of the user's merchant. A POST also needs the permission `post`.

    A view that waits for a model passes `in_transaction=False`, and opens the scope itself.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, **arguments: Any) -> HttpResponse:
            actor = find_actor(request)
            if actor is None:
                return redirect("admin:switch") if request.method == "GET" else errors.outdated_form(request)
            request.actor = actor
            actor.require(permission)
            if post and request.method == "POST":
                actor.require(post)
            try:
                if in_transaction:
                    with merchant_scope(actor.merchant):
                        return _rendered(view(request, **arguments))
                response = view(request, **arguments)
                with merchant_scope(actor.merchant):
                    return _rendered(response)
            except UserError as error:
                return errors.respond(request, error.status, error.code, str(error))

        return account_page(guarded)

    return decorate


def merchant_action(permission: Permission) -> Callable[[View], View]:
    """Guard a view that only takes a POST, and has no page of its own."""
    return lambda view: merchant_page(permission)(require_POST(view))


def _rendered(response: HttpResponse) -> HttpResponse:
    """Render now, because a template's queries would find nothing once the scope has closed."""
    return response.render() if isinstance(response, TemplateResponse) else response
