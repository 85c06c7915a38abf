"""What a merchant knows, and how to find it."""
