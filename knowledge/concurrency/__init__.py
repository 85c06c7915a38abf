"""Limits on slow work: deadlines, shares of a process's threads, and keeping it out of transactions.

It may import only `knowledge.text`.
"""
