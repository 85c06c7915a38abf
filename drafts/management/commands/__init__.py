"""The `draft` and `tags` commands.

They may import whatever `drafts.management` may.
"""
