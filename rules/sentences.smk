# Spaces and pairs of sentences -> parses and autoencoders -> outcomes.


rule parse_sentences:
    """Parse the sentences of one benchmark's files, for all spaces."""
    input:
        jobs.parse_sentences,
    output:
        jobs.parses,
    conda:
        "../envs/spacy.yaml"
    shell:
        SCRIPT


rule train_autoencoder:
    """Train a recursive autoencoder on one space and the sentences of its parsed corpus."""
    input:
        jobs.train_autoencoder,
    output:
        jobs.autoencoder,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule score_sentences:
    """Score one way to compose, in one space, on all benchmarks of sentences."""
    input:
        jobs.score_sentences,
    output:
        jobs.outcomes,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT
