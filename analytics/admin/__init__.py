from analytics.admin import dashboard, evidence, quality, weekly

__all__ = ["dashboard", "evidence", "quality", "weekly"]
