"""The template filter that masks personal details.

It may import `analytics.review`, `analytics.metrics`, `analytics.models` and the apps below `analytics`.
"""
