from support.admin import desk, rehearsing, trying

__all__ = ["desk", "rehearsing", "trying"]
