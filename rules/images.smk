# Images -> a codebook of visual words -> shards of visual vectors, which import_vectors joins.

stage = session.stage(plan.images.codebook)


rule codebook:
    """Fit the codebook of visual words."""
    input:
        unpack(stage.inputs),
    output:
        plan.images.codebook_path,
    log:
        stage.log,
    benchmark:
        stage.benchmark
    conda:
        "../envs/vision.yaml"
    threads: stage.threads
    resources:
        **stage.resources,
    params:
        job=stage.job,
    message:
        stage.message
    shell:
        'python "$SCRIPTS"/codebook.py --out {output:q} --threads {threads} --log {log:q}'
        " <<< {params.job:q}"


stage = session.stage(plan.images.describe_images)


rule describe_images:
    """Turn the images of one shard of words into visual vectors."""
    input:
        unpack(stage.inputs),
    output:
        directory(plan.images.shard_path),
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
        'python "$SCRIPTS"/describe_images.py --codebook {input.codebook:q} --out {output:q}'
        " --threads {threads} --log {log:q} <<< {params.job:q}"
