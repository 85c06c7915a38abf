"""Defines the counts, keeps them by day, and turns them into rates.

It may import `analytics.models` and the apps below `analytics`.
"""
