# Text (-> passages -> CoNLL-U) -> shards of token ids -> one token store for each corpus.

stage = session.stage(plan.corpus.extract)


rule extract:
    """Read a corpus to annotate into passages."""
    input:
        unpack(stage.inputs),
    output:
        directory(plan.corpus.passages),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/text.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/extract.py --out {output:q} --log {log:q} <<< {params.job:q}'


stage = session.stage(plan.corpus.annotate)


rule annotate:
    """Tag, lemmatise and parse one share of the passages."""
    input:
        unpack(stage.inputs),
    output:
        plan.corpus.parsed,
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
        'python "$SCRIPTS"/annotate.py --passages {input.passages:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"


stage = session.stage(plan.corpus.tokenise)


rule tokenise:
    """Read one shard of a corpus into token ids."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.shard),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/text.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/tokenise.py --out {output:q} --threads {threads} --log {log:q}'
        " <<< {params.job:q}"


stage = session.stage(plan.corpus.merge)


rule merge:
    """Choose the vocabulary, and join the shards into a token store."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.tokens),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/text.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/merge.py --shards {input.shards:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"
