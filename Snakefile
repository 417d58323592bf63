# The study is config.yaml, or the file given with --configfile. See docs/workflow.md.
from lexprobe.runtime.code import PACKAGE
from lexprobe.workflow.session import Session, any_of
from lexprobe.workflow.stage import SCRIPT

session = Session(workflow)
paths = session.paths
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


# A rule's input is the method of `jobs` that gives its files, settings, threads and memory. SCRIPT
# calls the script of that method's name with those, and with the outputs.
for name, jobs in session.plan.parts.items():

    include: f"rules/{name}.smk"


onstart:
    session.start()


onsuccess:
    session.succeed()


onerror:
    session.fail()
