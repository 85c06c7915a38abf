from drafts.admin import deciding, inbox, tags

__all__ = ["deciding", "inbox", "tags"]
