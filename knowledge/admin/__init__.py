from knowledge.admin import (
    article_editor,
    article_list,
    categories,
    change_sets,
    history,
    merchants,
    shop_settings,
)

__all__ = [
    "article_editor",
    "article_list",
    "categories",
    "change_sets",
    "history",
    "merchants",
    "shop_settings",
]
