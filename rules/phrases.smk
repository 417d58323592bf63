# Parses and spaces -> observed phrases -> outcomes of each model of composition.


rule observe_phrases:
    """Count the phrases of a parsed corpus, and place them in one of its spaces."""
    input:
        jobs.observe_phrases,
    output:
        directory(jobs.phrases),
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule compose:
    """Fit the models of composition in one space, and score them on the phrases' tasks."""
    input:
        jobs.compose,
    output:
        out=jobs.outcomes,
        fits=jobs.fits,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT


rule composition_table:
    """Table what each model of composition was fitted to, and what was skipped."""
    input:
        jobs.composition_table,
    output:
        folder=jobs.tables,
    conda:
        "../envs/probe.yaml"
    shell:
        SCRIPT
