"""Reads PDFs and photos in the order in which a person would.

A page is only characters and their places. `pages` gathers them into fragments, `margins` drops running headers
and footers, `reading_order` follows the columns, and `reader` joins the lines.
"""
