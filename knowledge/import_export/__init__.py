"""Imports articles from spreadsheets, JSON and Markdown, and exports them in the same formats.

It may import `articles` and the layers below it, but not `documents`.
"""
