from django.urls import path

from knowledge.api import articles, ask, documents, facts, notices, shops

urlpatterns = [
    path("articles", articles.ArticleList.as_view(), name="articles"),
    path("articles/<int:article_id>", articles.ArticleDetail.as_view(), name="article"),
    path("articles/<int:article_id>/versions", articles.Versions.as_view(), name="versions"),
    path("articles/<int:article_id>/restore", articles.Restore.as_view(), name="restore"),
    path("changes/<int:change_id>", articles.ChangeDetail.as_view(), name="change"),
    path("notices", notices.NoticeList.as_view(), name="notices"),
    path("notices/<int:notice_id>", notices.NoticeDetail.as_view(), name="notice"),
    path("facts", facts.FactList.as_view(), name="facts"),
    path("facts/<int:fact_id>", facts.FactDetail.as_view(), name="fact"),
    path("shops", shops.ShopList.as_view(), name="shops"),
    path("shops/<str:code>", shops.ShopDetail.as_view(), name="shop"),
    path("ask", ask.Ask.as_view(), name="ask"),
    path("documents", documents.DocumentList.as_view(), name="documents"),
    path("documents/<int:document_id>", documents.DocumentDetail.as_view(), name="document"),
    path("jobs/<int:job_id>", documents.JobDetail.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel", documents.JobCancel.as_view(), name="job_cancel"),
]
