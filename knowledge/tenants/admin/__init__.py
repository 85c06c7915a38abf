from knowledge.tenants.admin import activity, switching

__all__ = ["activity", "switching"]
