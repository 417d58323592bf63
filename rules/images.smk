# Images -> a codebook of visual words -> shards of visual vectors, which import_vectors joins.


rule codebook:
    """Fit the codebook of visual words."""
    input:
        jobs.codebook,
    output:
        jobs.codebook_path,
    conda:
        "../envs/vision.yaml"
    shell:
        SCRIPT


rule describe_images:
    """Turn the images of one shard of words into visual vectors."""
    input:
        jobs.describe_images,
    output:
        directory(jobs.shard_path),
    conda:
        session.environment(jobs.describe_images)
    shell:
        SCRIPT
