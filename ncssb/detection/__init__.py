"""Finding idioms in text, classifying their usage, and rewriting the figurative ones."""
