"""Merchants, their people and keys, and the walls between them."""
