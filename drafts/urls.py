"""The routes of the drafts app. `config.urls` mounts each list."""

from django.urls import path

from drafts.api import change_sets as change_sets_api
from drafts.api import drafts as drafts_api
from drafts.views import assistant, decisions, inbox, tags

# Under /admin/, in the namespace "admin".
page_patterns = [
    path("assistant/", assistant.assistant_page, name="assistant"),
    path("categories/tags/", tags.rebuild, name="tags"),
    path("documents/<int:document_id>/drafts/", inbox.from_document, name="document_drafts"),
    path("drafts/<int:draft_id>/", decisions.one_draft, name="draft"),
    path("drafts/<int:draft_id>/accept/", decisions.accept, name="draft_accept"),
    path("drafts/<int:draft_id>/merge/<int:article_id>/", decisions.accept, name="draft_merge"),
    path("drafts/<int:draft_id>/split/", decisions.split, name="draft_split"),
    path("drafts/<int:draft_id>/file/", decisions.file_for_staff, name="draft_file"),
    path("drafts/", inbox.DraftList.as_view(), name="drafts"),
    path("drafts/new/", inbox.add, name="draft_new"),
    path("drafts/upload/", inbox.upload, name="draft_upload"),
    path("drafts/export/", inbox.export, name="draft_export"),
]

# Under /api/v1/.
api_patterns = [
    path("drafts", drafts_api.DraftListView.as_view(), name="drafts"),
    path("drafts/batch", drafts_api.BatchView.as_view(), name="draft_batch"),
    path("drafts/<int:draft_id>", drafts_api.DraftDetailView.as_view(), name="draft"),
    path("documents/<int:document_id>/drafts", drafts_api.FromDocumentView.as_view(), name="document_drafts"),
    path("change-sets", change_sets_api.ProposeView.as_view(), name="propose"),
    path("change-sets/<int:change_set_id>", change_sets_api.ChangeSetDetailView.as_view(), name="change_set"),
]
