"""Figures, computed from what the other apps record."""
