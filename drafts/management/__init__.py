"""The management commands of the drafts app.

It may import `knowledge`, and all of `drafts` except `urls` and `views`.
"""
