"""The compiled loops. Start with `split.py`: it is the heart of every learner here."""
