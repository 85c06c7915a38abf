"""Reads a Word document as its author sees it.

Mammoth converts it, but it keeps hidden text, does not count numbered paragraphs, and knows headings only by
their styles. So those are first written into a copy of the document, as plain text and plain styles.
"""
