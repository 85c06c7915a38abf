"""The writes to articles, categories, facts, notices and overrides, and the format of an article.

It may import `knowledge.changes` and the layers below it.
"""
