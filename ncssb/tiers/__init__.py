"""Sampling, decontaminating, annotating and exporting the data sets that models train on."""
