"""What a merchant knows, and how to find it.

This is the lowest app, so it imports none of the others. The layers of its packages are in pyproject.toml.
"""
