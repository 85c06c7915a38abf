"""Turns files into documents, passages and links. Nothing here writes to a source or runs what it holds.

It may import `articles` and the layers below it, but not `import_export`.
"""
