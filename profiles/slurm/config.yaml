# Add your partition and account here, or on the command line:
#   --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 100
local-cores: 4
latency-wait: 60
# A job that ran out of memory or time, or was pre-empted, gets more of both and resumes.
retries: 2
keep-going: true
