from knowledge.admin import (
    article_editor,
    article_list,
    categories,
    change_sets,
    documents,
    facts,
    history,
    merchants,
    moving,
    notices,
    setup,
    shop_settings,
)

__all__ = [
    "article_editor",
    "article_list",
    "categories",
    "change_sets",
    "documents",
    "facts",
    "history",
    "merchants",
    "moving",
    "notices",
    "setup",
    "shop_settings",
]
