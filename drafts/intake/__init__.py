"""Turns notes, files, documents and chats into drafts.

It may import `drafts.advice`, `drafts.tags`, `drafts.models` and `knowledge`.
"""
