"""The weekly review: the unanswered questions, the tasks worth doing, and their fixes.

It may import `analytics.metrics`, `analytics.models` and the apps below `analytics`.
"""
