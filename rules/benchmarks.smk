# Benchmarks -> items -> each space's outcomes -> tables and figures.

stage = session.stage(plan.benchmarks.read_benchmark)


rule read_benchmark:
    """Read the items of one benchmark."""
    input:
        unpack(stage.inputs),
    output:
        read=plan.benchmarks.files.items,
        words=paths.benchmark_words,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    priority: 1  # a bad file should fail before the training
    conda:
        "../envs/probe.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/read_benchmark.py --store {input.store:q} --out {output.read:q}'
        " --words-out {output.words:q} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.benchmarks.score_benchmarks)


rule score_benchmarks:
    """Score one space on each item of every benchmark."""
    input:
        unpack(stage.inputs),
    output:
        plan.benchmarks.files.outcomes,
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
        'python "$SCRIPTS"/score_benchmarks.py --space {input.space:q} --items {input.read:q}'
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.benchmarks.benchmark_tables)


rule benchmark_tables:
    """Compare the spaces on the items that they share."""
    input:
        unpack(stage.inputs),
    output:
        scores=report(plan.benchmarks.files.scores, category="Tables"),
        differences=report(plan.benchmarks.files.differences, category="Tables"),
        compared=plan.benchmarks.files.compared,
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
        'python "$SCRIPTS"/benchmark_tables.py --items {input.read:q}'
        " --outcomes {input.outcomes:q} --spaces {input.spaces:q} --out {output.scores:q}"
        " --differences-out {output.differences:q} --compared-out {output.compared:q}"
        " --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.benchmarks.benchmark_figures)


rule benchmark_figures:
    """Draw every space's score on every benchmark."""
    input:
        unpack(stage.inputs),
    output:
        plan.benchmarks.files.figures,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/report.yaml"
    resources:
        **stage.resources,
    params:
        out=subpath(output[0], parent=True),
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/benchmark_figures.py --scores {input.scores:q} --out {params.out:q}'
        " --log {log:q} <<< {params.job:q}"
