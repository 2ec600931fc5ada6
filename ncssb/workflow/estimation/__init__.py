"""`ncssb estimate`: the time and disk of the jobs that a run would execute."""
