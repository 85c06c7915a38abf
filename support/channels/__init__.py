"""The places where customers reach the bot directly, with no API key: the public chat page.

It may import `evaluation`, `bot` and the layers below them, but not `api` or `views`.
"""
