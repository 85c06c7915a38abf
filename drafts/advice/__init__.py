"""Advises whether a draft should be merged into an article, become a new one, or be split.

It may import `drafts.tags`, `drafts.models` and `knowledge`.
"""
