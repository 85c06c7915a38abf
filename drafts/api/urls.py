from django.urls import path

from drafts.api import drafts, proposing

urlpatterns = [
    path("drafts", drafts.DraftList.as_view(), name="drafts"),
    path("drafts/batch", drafts.Batch.as_view(), name="draft_batch"),
    path("drafts/<int:draft_id>", drafts.DraftDetail.as_view(), name="draft"),
    path("documents/<int:document_id>/drafts", drafts.FromDocument.as_view(), name="document_drafts"),
    path("change-sets", proposing.Propose.as_view(), name="propose"),
    path("change-sets/<int:change_set_id>", proposing.ChangeSetDetail.as_view(), name="change_set"),
]
