# Benchmarks -> items -> each space's outcomes -> tables and figures.


rule read_benchmark:
    """Read the items of one benchmark."""
    input:
        jobs.read_benchmark,
    output:
        out=jobs.items,
        words=paths.benchmark_words,
    priority: 1  # a bad file should fail before the training
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule score_benchmarks:
    """Score one space on each item of every benchmark."""
    input:
        jobs.score_benchmarks,
    output:
        jobs.outcomes,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule benchmark_tables:
    """Compare the spaces on the items that they share."""
    input:
        jobs.benchmark_tables,
    output:
        folder=[report(file, category="Tables") for file in jobs.tables],
        compared_out=jobs.compared,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule benchmark_figures:
    """Draw every space's score on every benchmark."""
    input:
        jobs.benchmark_figures,
    output:
        jobs.figures,
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT
