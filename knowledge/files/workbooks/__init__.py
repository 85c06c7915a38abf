"""Reads a workbook as its author sees it.

Calamine reads the values of every kind of workbook, but nothing about how they look. Each of `xlsx`, `xls`
and `ods` reads that for its own kind, and `sheets` puts the two together.
"""
