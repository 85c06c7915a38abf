from support.admin import alerts, chat_page, desk, rehearsing, trying

__all__ = ["alerts", "chat_page", "desk", "rehearsing", "trying"]
