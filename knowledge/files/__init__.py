"""Turns bytes into text, sheets and lists of files, within size limits. Every importer shares it.

It may import `models`, `web`, `tenants` and the layers below them.
"""
