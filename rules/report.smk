# All results -> provenance, report.html and lookup.html.


rule provenance:
    """Record the settings, the inputs' checksums, and what the jobs ran on."""
    input:
        jobs.provenance,
    output:
        study_json=jobs.study_json,
        run_json=jobs.run_json,
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT


rule report:
    """Write the report, which is safe to send, and the look-up, which holds the ratings."""
    input:
        jobs.report,
    output:
        out=report(jobs.page, caption=str(CAPTIONS / "report.rst"), category="Report"),
        lookup=jobs.lookup,  # not marked with report(), which would pack the ratings
    conda:
        "../envs/report.yaml"
    shell:
        SCRIPT
