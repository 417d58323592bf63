"""The spaces under a study's `vectors:` key, which lexprobe does not train."""
