# The study is config.yaml, or the file given with --configfile. See docs/workflow.md.
from lexprobe.runtime.code import PACKAGE
from lexprobe.workflow.session import Session, any_of

session = Session(workflow)
plan, paths = session.plan, session.paths
CAPTIONS = PACKAGE / "report" / "captions"

shell.prefix(session.shell_prefix())


report: str(CAPTIONS / "workflow.rst")


wildcard_constraints:
    **session.constraints(),


rule all:
    default_target: True
    input:
        session.targets,
    message:
        "The whole study"


include: "rules/corpus.smk"
include: "rules/models.smk"
include: "rules/images.smk"
include: "rules/vectors.smk"
include: "rules/probe.smk"
include: "rules/benchmarks.smk"
include: "rules/composition.smk"
include: "rules/sentences.smk"
include: "rules/change.smk"
include: "rules/grounding.smk"
include: "rules/sweeps.smk"
include: "rules/report.smk"


onstart:
    session.start()


onsuccess:
    session.succeed()


onerror:
    session.fail()
