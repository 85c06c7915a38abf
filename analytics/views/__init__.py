"""The admin pages for the dashboard, spot checks and the weekly review.

It may import `analytics.review`, `analytics.metrics`, `analytics.models` and the apps below `analytics`.
"""
