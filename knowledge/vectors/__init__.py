"""Search by meaning, in pgvector. Installed only when an embedding model is set."""
