"""Clients for the optional language and embedding models, with their budget and the checks on their output.

The models have no default address, and are never called inside a transaction.
It may import `models`, `web`, `files`, `presets`, `telemetry` and the layers below them.
"""
