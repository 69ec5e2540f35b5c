"""The figures of the chapters on many trees."""
