from django.urls import path

from support.api import bot, conversations, dify, mcp, openai_chat
from support.channels import web_chat

urlpatterns = [
    path("api/v1/answer", bot.Answer.as_view(), name="answer"),
    path("api/v1/search", bot.Search.as_view(), name="search"),
    path("api/v1/turns/<uuid:turn_id>/feedback", bot.Vote.as_view(), name="feedback"),
    path("api/v1/events", conversations.Events.as_view(), name="events"),
    path(
        "api/v1/conversations/<path:conversation_id>/replies", conversations.Replies.as_view(), name="replies"
    ),
    path("api/v1/conversations/<path:conversation_id>/close", conversations.Close.as_view(), name="close"),
    path(
        "api/v1/conversations/<path:conversation_id>/drafts", conversations.Promote.as_view(), name="promote"
    ),
    path("api/v1/customers/<path:customer_id>", conversations.Customer.as_view(), name="customer"),
    path("api/dify/retrieval", dify.Retrieval.as_view(), name="dify"),
    path("v1/chat/completions", openai_chat.Completions.as_view(), name="completions"),
    path("mcp", mcp.Mcp.as_view(), name="mcp"),
    path("v1/models", openai_chat.Models.as_view(), name="models"),
    path("chat/<slug:slug>/<int:shop_id>/", web_chat.page, name="chat"),
    path("chat/<slug:slug>/<int:shop_id>/messages", web_chat.messages, name="chat_messages"),
]
