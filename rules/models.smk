# Token stores -> counts -> spaces.


rule count:
    """Count co-occurrences for one range of words."""
    input:
        jobs.count,
    output:
        directory(jobs.counted),
    conda:
        "../envs/spaces.yaml"
    shell:
        SCRIPT


rule train:
    """Train one model on one corpus."""
    input:
        jobs.train,
    output:
        directory(paths.space),
    wildcard_constraints:
        corpus=any_of(jobs.study.corpora),
        model=any_of(jobs.whole),
    conda:
        "../envs/spaces.yaml"
    shell:
        SCRIPT


rule train_base:
    """Train the costly part that several models share, such as one SVD for all exponents."""
    input:
        jobs.train,
    output:
        directory(jobs.base),
    wildcard_constraints:
        model=any_of(jobs.bases),
    conda:
        "../envs/spaces.yaml"
    shell:
        SCRIPT


rule derive:
    """Make one model's space from such a shared part."""
    input:
        jobs.derive,
    output:
        directory(paths.space),
    wildcard_constraints:
        corpus=any_of(jobs.study.corpora),
        model=any_of(jobs.derived),
    conda:
        "../envs/spaces.yaml"
    shell:
        SCRIPT
