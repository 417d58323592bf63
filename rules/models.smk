# Token stores -> counts -> spaces.

stage = session.stage(plan.models.count)


rule count:
    """Count co-occurrences for one range of words."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.counts),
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
        'python "$SCRIPTS"/count.py --store {input.store:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.models.train)


rule train:
    """Train one model on one corpus."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.space),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    wildcard_constraints:
        corpus=any_of(plan.common.study.corpora),
        model=any_of(plan.models.whole),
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
        'python "$SCRIPTS"/train.py --store {input.store:q} --counts {input.counts:q}'
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.models.train_base)


rule train_base:
    """Train the costly part that several models share, such as one SVD for all exponents."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.base),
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
        'python "$SCRIPTS"/train.py --store {input.store:q} --counts {input.counts:q}'
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.models.derive)


rule derive:
    """Make one model's space from such a shared part."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.space),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    wildcard_constraints:
        corpus=any_of(plan.common.study.corpora),
        model=any_of(plan.models.derived),
    conda:
        "../envs/spaces.yaml"
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/derive.py --base {input.base:q} --out {output:q} --log {log:q}'
        " <<< {params.job:q}"
