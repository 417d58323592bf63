# Spaces and ratings -> held-out predictions -> scores and controls -> tables.

stage = session.stage(plan.probe.read_ratings)


rule read_ratings:
    """Read one table of ratings."""
    input:
        unpack(stage.inputs),
    output:
        paths.ratings,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    priority: 1  # a bad table should fail before the training
    conda:
        "../envs/ratings.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/read_ratings.py --out {output:q} --log {log:q} <<< {params.job:q}'


stage = session.stage(plan.probe.align)


rule align:
    """Find the rated words that every space has."""
    input:
        unpack(stage.inputs),
    output:
        paths.shared_words,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    priority: 1
    conda:
        "../envs/probe.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/align.py --ratings {input.ratings:q} --stores {input.stores:q}'
        " --spaces {input.spaces:q} --out {output:q} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.probe.cross_validate)


rule cross_validate:
    """Predict each word's ratings from one space, with the word held out."""
    input:
        unpack(stage.inputs),
    output:
        paths.predictions,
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
        'python "$SCRIPTS"/cross_validate.py --alignment {input.alignment:q}'
        " --space {input.space:q} --name {wildcards.corpus:q}/{wildcards.model:q}"
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.probe.analyse)


rule analyse:
    """Score the predictions from one space, and run its controls."""
    input:
        unpack(stage.inputs),
    output:
        paths.analysis,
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
        'python "$SCRIPTS"/analyse.py --alignment {input.alignment:q} --space {input.space:q}'
        " --predictions {input.predictions:q} --name {wildcards.corpus:q}/{wildcards.model:q}"
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.probe.tables)


rule tables:
    """Collect all findings as tidy tables."""
    input:
        unpack(stage.inputs),
    output:
        [
            report(file, caption=str(CAPTIONS / "tables.rst"), category="Tables")
            for file in paths.tables
        ],
        alignments=plan.probe.alignments(),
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
        'python "$SCRIPTS"/tables.py --shared {input.shared:q}'
        " --alignments {output.alignments:q} --analyses {input.analyses:q} --out {params.out:q}"
        " --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.probe.unrated)


rule unrated:
    """Rate words that nobody rated."""
    input:
        unpack(stage.inputs),
    output:
        paths.unrated,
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
        'python "$SCRIPTS"/unrated.py --space {input.space:q} --ratings {input.ratings:q}'
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"
