# Parses and spaces -> observed phrases -> outcomes of each model of composition.

stage = session.stage(plan.composition.observe_phrases)


rule observe_phrases:
    """Count the phrases of a parsed corpus, and place them in one of its spaces."""
    input:
        unpack(stage.inputs),
    output:
        directory(plan.composition.phrases),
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
        'python "$SCRIPTS"/observe_phrases.py --store {input.store:q} --space {input.space:q}'
        " --counts {input.counts:q} --out {output:q} --threads {threads} --log {log:q}"
        " <<< {params.job:q}"


stage = session.stage(plan.composition.compose)


rule compose:
    """Fit the models of composition in one space, and score them on the phrases' tasks."""
    input:
        unpack(stage.inputs),
    output:
        outcomes=plan.composition.outcomes,
        fits=plan.composition.fits,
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
        'python "$SCRIPTS"/compose.py --space {input.space:q} --phrases {input.phrases:q}'
        " --items {input.items_read:q} --out {output.outcomes:q} --fits {output.fits:q}"
        " --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.composition.composition_table)


rule composition_table:
    """Table what each model of composition was fitted to, and what was skipped."""
    input:
        unpack(stage.inputs),
    output:
        plan.composition.table,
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
        'python "$SCRIPTS"/composition_table.py --fits {input:q} --out {output:q} --log {log:q}'
        " <<< {params.job:q}"
