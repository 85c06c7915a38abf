"""The writes to dishes, and the reading of a menu from a sheet, from text or from a photo.

It may import `knowledge.changes` and the layers below it. What the bot reads is in `knowledge.catalog`.
"""
