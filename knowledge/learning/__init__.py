"""Trains the small models that ship as example files, and keeps them on disk between restarts.

It may import only `knowledge.text`.
"""
