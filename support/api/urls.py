from django.urls import path

from support.api import bot

urlpatterns = [
    path("answer", bot.Answer.as_view(), name="answer"),
    path("search", bot.Search.as_view(), name="search"),
    path("turns/<uuid:turn_id>/feedback", bot.Vote.as_view(), name="feedback"),
]
