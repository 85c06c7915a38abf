"""Indexes a merchant's articles, ranks them for a question, and says how sure each result is.

It may import the shared modules of `knowledge.search`, and whatever that package may.
"""
