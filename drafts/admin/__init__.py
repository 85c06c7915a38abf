from drafts.admin import assisting, deciding, inbox, tags

__all__ = ["assisting", "deciding", "inbox", "tags"]
