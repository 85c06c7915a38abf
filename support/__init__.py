"""Talking to customers: triage, answers, conversations, feedback and tickets.

It may import `drafts` and `knowledge`, but not `analytics` or `config`. The layers of its packages are in
pyproject.toml.
"""
