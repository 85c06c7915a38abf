from analytics.admin import chains, dashboard, evidence, quality, weekly

__all__ = ["chains", "dashboard", "evidence", "quality", "weekly"]
