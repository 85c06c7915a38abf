"""The commands that run, check and back up an installation. They may import every app."""
