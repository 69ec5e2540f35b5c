"""What the chapters on many trees work out, from the bootstrap to boosting."""
