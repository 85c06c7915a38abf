"""The routes of the support app. `config.urls` mounts each list."""

from django.urls import path

from support.api import bot, conversations, dify, mcp, openai_chat, tickets
from support.channels import web_chat
from support.views import alerts, chat_page, desk, saved_questions, try_it

# Under /admin/, in the namespace "admin".
page_patterns = [
    path("alerts/", alerts.overview, name="alerts"),
    path("alerts/<int:channel_id>/", alerts.one_channel, name="alert_channel"),
    path("chat-page/", chat_page.chat_page, name="chat_page"),
    path("desk/", desk.TicketList.as_view(), name="tickets"),
    path("desk/<int:ticket_id>/", desk.ticket_page, name="ticket"),
    path("desk/conversations/<int:conversation_pk>/save/", desk.save_as_knowledge, name="harvest"),
    path("try/saved/", saved_questions.saved_questions, name="saved_questions"),
    path("try/", try_it.try_it, name="try"),
    path("try/teach/", try_it.teach_question, name="teach"),
]

# Under /api/v1/.
api_patterns = [
    path("answer", bot.AnswerView.as_view(), name="answer"),
    path("search", bot.SearchView.as_view(), name="search"),
    path("turns/<uuid:turn_id>/feedback", bot.VoteView.as_view(), name="feedback"),
    path("tickets", tickets.TicketListView.as_view(), name="tickets"),
    path("tickets/<int:ticket_id>", tickets.TicketDetailView.as_view(), name="ticket"),
    path("events", conversations.EventsView.as_view(), name="events"),
    path(
        "conversations/<path:conversation_id>/replies",
        conversations.RepliesView.as_view(),
        name="replies",
    ),
    path("conversations/<path:conversation_id>/close", conversations.CloseView.as_view(), name="close"),
    path(
        "conversations/<path:conversation_id>/drafts",
        conversations.PromoteView.as_view(),
        name="promote",
    ),
    path("customers/<path:customer_id>", conversations.CustomerView.as_view(), name="customer"),
]

# The customers' chat page, and other products' protocols at the addresses that they expect.
public_patterns = [
    path("api/dify/retrieval", dify.RetrievalView.as_view(), name="dify"),
    path("v1/chat/completions", openai_chat.CompletionsView.as_view(), name="completions"),
    path("mcp", mcp.McpView.as_view(), name="mcp"),
    path("v1/models", openai_chat.ModelsView.as_view(), name="models"),
    path("chat/<slug:slug>/<int:shop_id>/", web_chat.page, name="chat"),
    path("chat/<slug:slug>/<int:shop_id>/messages", web_chat.messages, name="chat_messages"),
]
