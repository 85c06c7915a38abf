"""The support app's routes under /api/v1/, and the protocols of other products: Dify, OpenAI and MCP.

It may import `evaluation`, `bot` and the layers below them, but not `views` or `channels`.
"""
