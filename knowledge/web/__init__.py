"""What every page and API route shares: base views, forms, errors, lists, the menu and throttling.

It may import `tenants` and the layers below it, but not `knowledge.models`.
"""
