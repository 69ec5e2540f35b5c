"""What a model did and why, as frozen dataclasses. Nothing here draws."""
