from knowledge.admin import article_editor, article_list, categories, change_sets, history, merchants

__all__ = ["article_editor", "article_list", "categories", "change_sets", "history", "merchants"]
