"""The bot: it reads a customer's message, composes the reply and records the turn.

It may import `desk` and the layers below it.
"""
