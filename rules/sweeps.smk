# Results on swept spaces -> which settings matter, and which are best.


rule sweep_tables:
    """Split each score's variance among the settings, and choose the best on half of the items."""
    input:
        jobs.sweep_tables,
    output:
        [
            report(file, caption=str(CAPTIONS / "tables.rst"), category="Tables")
            for file in jobs.tables
        ],
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule sweep_figure:
    """Draw one sweep's shares of variance."""
    input:
        jobs.sweep_figure,
    output:
        **jobs.figure,
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT
