"""A merchant with several shops: bringing them in, and seeing what an edit does to each."""
