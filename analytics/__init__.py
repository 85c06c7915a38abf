"""The figures and the weekly review, computed from what the other apps record.

It may import `support`, `drafts` and `knowledge`, but not `config`.
"""
