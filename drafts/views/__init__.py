"""The admin pages for drafts, suggested tags and the assistant.

It may import `knowledge`, and all of `drafts` except `urls` and `management`.
"""
