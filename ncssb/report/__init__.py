"""The report: tables, figures, and a verdict on each hypothesis."""
