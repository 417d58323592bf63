# Snakemake reads this by itself.
scheduler: greedy  # the default solver takes longer than many of the jobs
