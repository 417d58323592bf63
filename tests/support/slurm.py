"""A real SLURM of one node on loopback, in a folder of its own. It needs root."""

import os
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

from support.required import require
from support.studies import REPOSITORY

PROFILE = (
    f"--profile={REPOSITORY}/profiles/slurm",
    "--slurm-status-command=squeue",  # it has no accounting
    "--slurm-init-seconds-before-status-checks=2",
)


def check_available():
    require(shutil.which("slurmctld") and os.geteuid() == 0, "needs root, SLURM and munge")


def wrap(folder, command, script):
    """Put a shell script in the place of one of the cluster's commands, which it has as {real}."""
    path = folder / "bin" / command
    path.write_text("#!/bin/sh\n" + script.replace("{real}", shlex.quote(shutil.which(command))))
    path.chmod(0o755)


@contextmanager
def cluster(folder):
    """Yields the environment variables that lead to it. Finished jobs are listed in jobs.txt."""
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir(parents=True)
    conf, key, munge = folder / "slurm.conf", folder / "munge.key", folder / "munge.socket"
    conf.write_text("".join(f"{name}={value}\n" for name, value in _settings(folder, munge)))
    # Inside a job, Snakemake clears SLURM_* before it calls srun. Real clusters have /etc/slurm.
    wrap(folder, "srun", f'SLURM_CONF={shlex.quote(str(conf))} exec {{real}} "$@"')
    env = {"SLURM_CONF": str(conf), "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def output(*command):
        return subprocess.run(command, env=os.environ | env, capture_output=True, text=True).stdout

    with ExitStack() as stack:

        def start(*command):
            log = stack.enter_context((folder / f"{command[0]}.out").open("w"))
            daemon = subprocess.Popen(command, env=os.environ | env, stdout=log, stderr=log)
            stack.callback(daemon.wait, 60)
            stack.callback(daemon.terminate)

        subprocess.run(["mungekey", "--create", f"--keyfile={key}"], check=True)
        files = [f"--{kind}-file={folder}/munged.{kind}" for kind in ("pid", "seed")]
        start("munged", "--foreground", "--force", f"--key-file={key}", f"--socket={munge}", *files)
        _wait(munge.exists, folder)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        _wait(lambda: output("sinfo", "--noheader", "--format=%t").strip() == "idle", folder)
        stack.callback(_wait, lambda: not output("squeue", "--noheader"), folder)
        stack.callback(output, "scancel", "--partition=test")
        yield env


def _settings(folder, munge):
    host = socket.gethostname().split(".")[0]
    # SLURM listens on the address of the host's name, and on nothing else.
    assert socket.gethostbyname(host).startswith("127."), f"{host} must resolve to loopback"
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        ports = a.getsockname()[1], b.getsockname()[1]
    return {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmctldPort": ports[0],
        "SlurmdPort": ports[1],
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={munge}",
        "StateSaveLocation": folder / "state",
        "SlurmdSpoolDir": folder / "spool",
        "SlurmctldPidFile": folder / "slurmctld.pid",
        "SlurmdPidFile": folder / "slurmd.pid",
        "JobCompType": "jobcomp/filetxt",
        "JobCompLoc": folder / "jobs.txt",
        "MailProg": shutil.which("true"),
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_Core_Memory",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        # A job that takes more memory than it asked for is killed.
        "JobAcctGatherType": "jobacct_gather/linux",
        "JobAcctGatherFrequency": "task=1",
        "JobAcctGatherParams": "OverMemoryKill",
        "SlurmdParameters": "config_overrides",
        # Room for two of the profile's largest jobs.
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000",
        "PartitionName": "test Nodes=ALL Default=YES State=UP",
    }.items()


def _wait(is_ready, folder, seconds=90):
    deadline = time.monotonic() + seconds
    while not is_ready():
        assert time.monotonic() < deadline, [log.read_text() for log in folder.glob("*.out")]
        time.sleep(0.2)
