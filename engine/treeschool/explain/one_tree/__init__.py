"""What the chapters on one tree work out, from entropy to overfitting."""
