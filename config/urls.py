"""Mounts each app's routes. A route is a line in that app's urls.py."""

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import include, path
from django.views.generic import RedirectView
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from analytics import urls as analytics_urls
from config import monitoring
from drafts import urls as drafts_urls
from knowledge import urls as knowledge_urls
from knowledge.web import errors
from knowledge.web.site import site
from support import urls as support_urls

SWAGGER_NEEDS = {"style-src": [UNSAFE_INLINE], "img-src": ["data:"]}
api_page = csp_update(SWAGGER_NEEDS)(SpectacularSwaggerSplitView.as_view(url_name="schema"))

APPS = [knowledge_urls, drafts_urls, support_urls, analytics_urls]
pages = [*site.get_urls(), *(route for app in APPS for route in app.page_patterns)]
api = [route for app in APPS for route in app.api_patterns]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index"), name="root"),
    path("admin/", include((pages, "admin"))),
    path("language/", set_language, name="set_language"),
    path("healthz", monitoring.health, name="health"),
    path("metrics", monitoring.metrics, name="prometheus"),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", api_page, name="docs"),
    path("api/v1/", include(api)),
    path("", include(knowledge_urls.public_patterns)),
    path("", include(support_urls.public_patterns)),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
