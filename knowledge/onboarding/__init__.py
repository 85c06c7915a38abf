"""Opens a merchant, and takes its owner through the starter answers of a template.

It may import `knowledge.documents`, `knowledge.import_export` and the layers below them.
"""
