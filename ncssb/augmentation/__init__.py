"""Data augmentation: doubling a data set with word-level edits."""
