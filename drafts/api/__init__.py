"""The API views and serializers for drafts and for the assistant's change sets.

It may import `knowledge`, and all of `drafts` except `urls`, `views` and `management`.
"""
