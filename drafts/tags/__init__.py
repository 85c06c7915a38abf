"""Suggests tags for drafts, articles and documents.

It may import `drafts.advice`, `drafts.models` and `knowledge`.
"""
