"""A verdict as sentences, charts, tables and files. The page and the report are made of the same pieces."""
