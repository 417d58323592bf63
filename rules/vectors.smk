# Other people's vectors, and other spaces -> spaces.


rule import_vectors:
    """Make the space of one entry of `vectors`."""
    input:
        jobs.import_vectors,
    output:
        directory(jobs.space),
    conda:
        session.environment(jobs.import_vectors)
    shell:
        SCRIPT
