"""Merchants, their shops, people and keys, and the row security that keeps merchants apart.

It may import only `concurrency`, `learning`, `old_names` and `text`.
"""
