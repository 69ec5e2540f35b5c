"""The figures of the chapters on one tree."""
