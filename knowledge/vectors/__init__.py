"""Search by meaning, in pgvector. This app is installed only when an embedding model is set.

It may import `catalog`, `search`, `ai` and the other layers below it. Others reach it only by dotted paths,
since it may be switched off.
"""
