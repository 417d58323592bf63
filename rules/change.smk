# Two token stores and their spaces -> spaces of random splits -> tables and a figure of change.


rule change_control:
    """Train on one side of a random split of two corpora, or on both together."""
    input:
        jobs.change_control,
    output:
        directory(jobs.control),
    conda:
        "../envs/spaces.yaml"
    shell:
        SCRIPT


rule change:
    """Align the two spaces, and find the words that moved, broadened or narrowed."""
    input:
        jobs.change,
    output:
        tables=jobs.tables,
        aligned=directory(jobs.aligned),
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule change_figure:
    """Draw how far words moved, and how their spread changed."""
    input:
        jobs.change_figure,
    output:
        **jobs.figure,
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT
