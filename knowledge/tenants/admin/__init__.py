from knowledge.tenants.admin import activity, keys, people, switching

__all__ = ["activity", "keys", "people", "switching"]
