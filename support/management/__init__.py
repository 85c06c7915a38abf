"""The commands of the support app.

It may import `evaluation` and the layers below it.
"""
