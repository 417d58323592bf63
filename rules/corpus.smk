# Text -> shards of token ids -> one token store for each corpus.

stage = session.stage(plan.corpus.tokenise)


rule tokenise:
    """Read one shard of a corpus into token ids."""
    output:
        directory(paths.shard),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    cache: session.caching
    conda:
        "../envs/text.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        settings=stage.settings,
        depends=stage.depends,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/tokenise.py --out {output:q} --threads {threads} --log {log:q}'
        " --settings - <<< {params.settings:q}"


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
    cache: session.caching
    conda:
        "../envs/text.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        settings=stage.settings,
        depends=stage.depends,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/merge.py --shards {input.shards:q} --out {output:q}'
        " --threads {threads} --log {log:q} --settings - <<< {params.settings:q}"
