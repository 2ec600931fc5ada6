"""Scores on SemEval 2022 Task 2 Subtask B, and their uncertainty."""
