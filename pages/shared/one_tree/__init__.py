"""The parts of the chapters on one tree."""
