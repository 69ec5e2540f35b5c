"""The stages of the reader: bytes → a grid of text → header and body → typed columns."""
