"""Indexes the passages of a merchant's documents, by their terms and by the links between documents.

It may import the shared modules of `knowledge.search`, and whatever that package may.
"""
