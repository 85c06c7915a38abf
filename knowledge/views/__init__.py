"""The knowledge app's pages under /admin/, and their forms. Each calls a function that does the work.

It may import `knowledge.ask`, `knowledge.chains`, `knowledge.onboarding` and the layers below them, but not
`knowledge.api`.
"""
