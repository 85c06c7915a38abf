"""Handles plain text: normalising, grams and their scores, Markdown, placeholders and masking.

It is the lowest layer, and imports neither Django nor any other package of the project.
"""
