"""Running local jobs in processes that are forked after the libraries are imported.

A job's command is `client.py`. It connects to the dispatcher, a thread of Snakemake's process,
which hands the connection to a fork server. The server forks a worker that calls the job runner.
"""
