"""The Snakemake workflow's config, paths, fingerprints, resources, job runner and tasks."""
