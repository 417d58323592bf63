# snakemake --profile profiles/slurm, or lexprobe run --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100
max-threads: 8  # CPUs of the largest job; raise it to what your nodes have
cores: 8  # and this with it: it also bounds a group of jobs

# Each rule works out its memory and time from the size of its input, and a retry doubles both.
retries: 2
keep-going: true
show-failed-logs: true
latency-wait: 60

# Without these, jobs go to your default account and partition.
# default-resources:
#   slurm_account: my_lab
#   slurm_partition: long

# squeue works on clusters with or without an accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

# Short jobs share a submission, since each one waits in the queue. A group must not wait for
# itself, so no path of rules may leave a group and come back to it.
groups:
  read_benchmark: reading
  derive: deriving
  cross_validate: probing
  analyse: probing
  score_benchmarks: scoring
  compose: scoring
  score_sentences: scoring
  tables: reporting
  summary: reporting
  figures: reporting
  benchmark_tables: reporting
  benchmark_figures: reporting
  composition_table: reporting
  sweep_tables: reporting
  sweep_figure: reporting
  change_figure: reporting
  grounding_tables: reporting
  grounding_figure: reporting
  provenance: reporting
  report: reporting
# How many unconnected pieces of a group go into one submission. Their memory adds up.
group-components:
  reading: 8
  deriving: 4
  probing: 3
  scoring: 3
