from django.urls import path

from drafts.api import change_sets, drafts

urlpatterns = [
    path("drafts", drafts.DraftList.as_view(), name="drafts"),
    path("drafts/batch", drafts.Batch.as_view(), name="draft_batch"),
    path("drafts/<int:draft_id>", drafts.DraftDetail.as_view(), name="draft"),
    path("documents/<int:document_id>/drafts", drafts.FromDocument.as_view(), name="document_drafts"),
    path("change-sets", change_sets.Propose.as_view(), name="propose"),
    path("change-sets/<int:change_set_id>", change_sets.ChangeSetDetail.as_view(), name="change_set"),
]
