"""Files become documents, passages and links. Nothing here writes to a source or runs what it holds."""
