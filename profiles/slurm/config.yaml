# snakemake --profile profiles/slurm, or lexprobe run --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100
max-threads: 8  # CPUs of the largest job; raise it to what your nodes have
cores: 8  # and this with it

# Each rule works out its memory and time from the size of its input, and a retry doubles both.
retries: 2
keep-going: true
show-failed-logs: true
latency-wait: 60

# Without these, jobs go to your default account and partition.
# default-resources:
#   slurm_account: my_lab
#   slurm_partition: long

# No job asks for more than two days. If your partition allows less, give its limit in minutes.
# resources:
#   runtime: 1440

# If `sacct` says that accounting is disabled, you need this, or Snakemake waits for ever.
# slurm-status-command: squeue

# There are no `groups`, because Snakemake deletes all of a group's outputs when one job fails.
