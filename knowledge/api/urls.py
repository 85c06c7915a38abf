from django.urls import path

from knowledge.api import articles, asking, documents

urlpatterns = [
    path("articles", articles.ArticleList.as_view(), name="articles"),
    path("articles/<int:article_id>", articles.ArticleDetail.as_view(), name="article"),
    path("articles/<int:article_id>/versions", articles.Versions.as_view(), name="versions"),
    path("articles/<int:article_id>/restore", articles.Restore.as_view(), name="restore"),
    path("changes/<int:change_id>", articles.ChangeDetail.as_view(), name="change"),
    path("ask", asking.Ask.as_view(), name="ask"),
    path("documents", documents.DocumentList.as_view(), name="documents"),
    path("documents/<int:document_id>", documents.DocumentDetail.as_view(), name="document"),
    path("jobs/<int:job_id>", documents.JobDetail.as_view(), name="job"),
]
