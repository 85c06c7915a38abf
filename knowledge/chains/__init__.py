"""For a merchant with several shops: importing them, and seeing what an edit does to each.

It may import `knowledge.documents`, `knowledge.import_export` and the layers below them.
"""
