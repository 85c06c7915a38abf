"""Finds statements that disagree on an amount, a time or a yes and no.

It may import `catalog` and the layers below it.
"""
