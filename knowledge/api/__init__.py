"""The knowledge app's routes under /api/v1/. Each validates its input and leaves the work to a function.

It may import `knowledge.ask`, `knowledge.chains`, `knowledge.onboarding` and the layers below them, but not
`knowledge.views`.
"""
