"""The layer for raw material on its way to becoming an article. It has no features yet."""
