# A text space and a visual one -> what vision adds -> tables and figures.


rule ground:
    """Compare a text space with and without vision, on the words that have images."""
    input:
        jobs.ground,
    output:
        directory(jobs.comparison),
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule grounding_tables:
    """Write the tables on grounding."""
    input:
        jobs.grounding_tables,
    output:
        jobs.tables,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule grounding_figure:
    """Draw what vision adds in each domain of one set of ratings."""
    input:
        jobs.grounding_figure,
    output:
        **jobs.figure,
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT
