"""Tells people and programs what happens to tickets, through group robots and webhooks.

Within `support`, it may import only `models` and `smalltalk`.
"""
