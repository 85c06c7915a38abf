"""Staff questions over articles and documents."""
