"""The support app's pages under /admin/, and their forms.

It may import `evaluation`, `bot` and the layers below them, but not `api` or `channels`.
"""
