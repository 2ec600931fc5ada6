"""Experiment names, specs, exhibits and hypotheses."""
