"""Drafts of articles from notes, files and chats, suggested tags, and the assistant that plans changes.

It may import `knowledge`, but not `support`, `analytics` or `config`.
"""
