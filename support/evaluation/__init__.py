"""Scores a labelled set through the real search and answer path.

It may import `bot` and the layers below it.
"""
