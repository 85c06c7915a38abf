"""Holds the runtime's management commands. They may import every app."""
