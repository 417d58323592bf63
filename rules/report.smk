# Tables -> the paper's table and figures, provenance, report.html and lookup.html.

stage = session.stage(plan.probe.summary)


rule summary:
    """Write the paper's Table 3."""
    input:
        unpack(stage.inputs),
    output:
        [
            report(file, caption=str(CAPTIONS / "table3.rst"), category="{ratings}")
            for file in paths.summary
        ],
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
        out=subpath(output[0], parent=True),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/summary.py --tables {params.tables:q}'
        " --ratings {wildcards.ratings:q} --out {params.out:q} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.probe.figures)


rule figures:
    """Draw the paper's four figures."""
    input:
        unpack(stage.inputs),
    output:
        [
            report(file, caption=str(CAPTIONS / f"{name}.rst"), category="{ratings}")
            for name, file in paths.pictures.items()
        ],
        paths.print_copies,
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
        out=subpath(output[0], parent=True),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/figures.py --tables {params.tables:q}'
        " --ratings {wildcards.ratings:q} --out {params.out:q} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.report.provenance)


rule provenance:
    """Record the settings, the inputs' checksums, and what the jobs ran on."""
    input:
        unpack(stage.inputs),
    output:
        study=paths.study_json,
        run=paths.run_json,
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
        'python "$SCRIPTS"/provenance.py --study-out {output.study:q} --run-out {output.run:q}'
        " --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.report.report)


rule report:
    """Write the report, which is safe to send, and the look-up, which holds the ratings."""
    input:
        unpack(stage.inputs),
    output:
        page=report(
            paths.report, caption=str(CAPTIONS / "report.rst"), category="Report"
        ),
        lookup=paths.lookup,  # not marked with report(), which would pack the ratings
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
        'python "$SCRIPTS"/report.py --out {output.page:q} --lookup {output.lookup:q}'
        " --log {log:q} <<< {params.job:q}"
