from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import include, path
from django.views.generic import RedirectView
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from config import monitoring
from knowledge.views.team import join
from knowledge.web import errors
from knowledge.web.site import site

SWAGGER_NEEDS = {"style-src": [UNSAFE_INLINE], "img-src": ["data:"]}
api_page = csp_update(SWAGGER_NEEDS)(SpectacularSwaggerSplitView.as_view(url_name="schema"))

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index"), name="root"),
    path("admin/", site.urls),
    path("join/<str:token>/", join, name="join"),
    path("language/", set_language, name="set_language"),
    path("healthz", monitoring.health, name="health"),
    path("metrics", monitoring.metrics, name="prometheus"),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", api_page, name="docs"),
    path("api/v1/", include("knowledge.api.urls")),
    path("api/v1/", include("drafts.api.urls")),
    path("", include("support.urls")),
    path("api/v1/", include("analytics.api")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
