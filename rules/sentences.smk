# Spaces and pairs of sentences -> parses and autoencoders -> outcomes.

stage = session.stage(plan.sentences.parse_sentences)


rule parse_sentences:
    """Parse the sentences of one benchmark's files, for all spaces."""
    input:
        unpack(stage.inputs),
    output:
        plan.sentences.parses,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/spacy.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/parse_sentences.py --items {input:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.sentences.train_autoencoder)


rule train_autoencoder:
    """Train a recursive autoencoder on one space and the sentences of its parsed corpus."""
    input:
        unpack(stage.inputs),
    output:
        plan.sentences.autoencoder,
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
        'python "$SCRIPTS"/train_autoencoder.py --space {input.space:q} --store {input.store:q}'
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.sentences.score_sentences)


rule score_sentences:
    """Score one way to compose, in one space, on all benchmarks of sentences."""
    input:
        unpack(stage.inputs),
    output:
        plan.sentences.outcomes,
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
        'python "$SCRIPTS"/score_sentences.py --space {input.space:q} --items {input.pairs:q}'
        " --parses {input.parses:q} --autoencoder {input.autoencoder:q} --out {output:q}"
        " --threads {threads} --log {log:q} <<< {params.job:q}"
