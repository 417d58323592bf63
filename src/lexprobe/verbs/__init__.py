"""The commands' options and help. Each imports its work when called, so `--help` is quick."""
