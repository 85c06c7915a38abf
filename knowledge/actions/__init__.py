"""Holds only an old import path that a release offered. The code is in `knowledge.changes`."""
