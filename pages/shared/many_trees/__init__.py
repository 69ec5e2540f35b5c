"""The longer parts of the chapters on many trees."""
