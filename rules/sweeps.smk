# Results on swept spaces -> which settings matter, and which are best.

stage = session.stage(plan.sweeps.sweep_tables)


rule sweep_tables:
    """Split each score's variance among the settings, and choose the best on half of the items."""
    input:
        unpack(stage.inputs),
    output:
        [
            report(file, caption=str(CAPTIONS / "tables.rst"), category="Tables")
            for file in plan.sweeps.tables
        ],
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
        out=subpath(output[0], parent=True),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/sweep_tables.py --out {params.out:q} --log {log:q}'
        " <<< {params.job:q}"


stage = session.stage(plan.sweeps.sweep_figure)


rule sweep_figure:
    """Draw one sweep's shares of variance."""
    input:
        unpack(stage.inputs),
    output:
        png=plan.sweeps.figure[0],
        pdf=plan.sweeps.figure[1],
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
        tables=subpath(input[0], parent=True),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/sweep_figure.py --tables {params.tables:q}'
        " --model {wildcards.swept:q} --out {output.png:q} --log {log:q} <<< {params.job:q}"
