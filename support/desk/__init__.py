"""What staff do with conversations: handle tickets, judge answers, turn chats into drafts and erase them.

It may import `alerts`, `triage` and the layers below them, but not `bot`.
"""
