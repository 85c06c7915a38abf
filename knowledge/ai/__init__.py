"""Optional models. They have no default address, and are never called inside a transaction."""
