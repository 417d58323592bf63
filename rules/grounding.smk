# A text space and a visual one -> what vision adds -> tables and figures.

stage = session.stage(plan.grounding.ground)


rule ground:
    """Compare a text space with and without vision, on the words that have images."""
    input:
        unpack(stage.inputs),
    output:
        directory(plan.grounding.comparison_path),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/probe.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/ground.py --spaces {input.spaces:q} --ratings {input.ratings:q}'
        " --items {input.benchmarks:q} --out {output:q} --threads {threads} --log {log:q}"
        " <<< {params.job:q}"


stage = session.stage(plan.grounding.grounding_tables)


rule grounding_tables:
    """Write the tables on grounding."""
    input:
        unpack(stage.inputs),
    output:
        plan.grounding.table_paths,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/probe.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/grounding_tables.py --comparisons {input.comparisons:q}'
        " --spaces {input.spaces:q} --out {output:q} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.grounding.grounding_figure)


rule grounding_figure:
    """Draw what vision adds in each domain of one set of ratings."""
    input:
        unpack(stage.inputs),
    output:
        png=plan.grounding.figure_path,
        pdf=plan.grounding.figure_path.removesuffix("png") + "pdf",
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/report.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/grounding_figure.py --table {input.table:q} --out {output.png:q}'
        " --log {log:q} <<< {params.job:q}"
