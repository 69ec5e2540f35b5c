"""Read a file, infer column types and encode them."""
