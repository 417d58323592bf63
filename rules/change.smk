# Two token stores and their spaces -> spaces of random splits -> tables and a figure of change.

stage = session.stage(plan.change.change_control)


rule change_control:
    """Train on one side of a random split of two corpora, or on both together."""
    input:
        unpack(stage.inputs),
    output:
        directory(plan.change.control),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/spaces.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/change_control.py --stores {input.stores:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.change.change)


rule change:
    """Align the two spaces, and find the words that moved, broadened or narrowed."""
    input:
        unpack(stage.inputs),
    output:
        plan.change.tables,
        aligned=directory(plan.change.aligned),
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
        tables=subpath(output[0], parent=True),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/change.py --stores {input.stores:q} --spaces {input.spaces:q}'
        " --controls {input.controls:q} --tables {params.tables:q} --aligned {output.aligned:q}"
        " --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.change.change_figure)


rule change_figure:
    """Draw how far words moved, and how their spread changed."""
    input:
        unpack(stage.inputs),
    output:
        plan.change.figures,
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
        out=subpath(output[0], strip_suffix=".png"),
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/change_figure.py --tables {params.tables:q} --out {params.out:q}'
        " --log {log:q} <<< {params.job:q}"
