# Text (-> passages -> CoNLL-U) -> shards of token ids -> one token store for each corpus.


rule extract:
    """Read a corpus to annotate into passages."""
    input:
        jobs.extract,
    output:
        directory(jobs.passages),
    conda:
        "../envs/text.yaml"
    shell:
        SCRIPT


rule annotate:
    """Tag, lemmatise and parse one share of the passages."""
    input:
        jobs.annotate,
    output:
        jobs.parsed,
    conda:
        "../envs/spacy.yaml"
    shell:
        SCRIPT


rule tokenise:
    """Read one shard of a corpus into token ids."""
    input:
        jobs.tokenise,
    output:
        directory(jobs.shard),
    conda:
        "../envs/text.yaml"
    shell:
        SCRIPT


rule merge:
    """Choose the vocabulary, and join the shards into a token store."""
    input:
        jobs.merge,
    output:
        directory(paths.tokens),
    conda:
        "../envs/text.yaml"
    shell:
        SCRIPT
