"""The context that is added to a sentence: its paragraph, glosses or inferences."""
