from support.admin import desk, trying

__all__ = ["desk", "trying"]
