# Other people's vectors, and other spaces -> spaces.

stage = session.stage(plan.vectors.import_vectors)


rule import_vectors:
    """Make the space of one entry of `vectors`."""
    input:
        unpack(stage.inputs),
    output:
        directory(paths.pretrained),
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        stage.env
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/import_vectors.py --ratings {input.ratings:q}'
        " --word-lists {input.word_lists:q} --parts {input.parts:q} --store {input.store:q}"
        " --out {output:q} --threads {threads} --log {log:q} <<< {params.job:q}"
