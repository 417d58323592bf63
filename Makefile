# make            the sample study, on all cores       make lint       style, types, layers, workflow
# make test       the quick tests                      make test-slow  SLURM, conda, wheel, browser
# make bench      each stage beside its peer           make generated  refresh the generated docs
# make headline   refresh the README's results         pretrained.mk    the larger studies

# The first of these that is supported makes the environments.
PYTHON ?= python3 python3.13 python3.12 python3.11 "$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3*/bin/python3
IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null
CORES ?= all
VENV := .venv/bin/python
INSTALL := $(VENV) -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: sample test test-data test-slow lint bench generated headline always
.PRECIOUS: %/pyvenv.cfg

sample: .venv/sample.stamp
	@$(VENV) -m lexprobe data fetch binder --timeout 5 || echo "Going on without Binder's ratings."
	$(VENV) -m snakemake --cores $(CORES)

test: .venv/dev.stamp
	$(VENV) -m pytest --numprocesses auto --dist loadfile

# The quick tests that `make test` skips without LEXPROBE_DATA.
test-data: .venv/dev.stamp
	$(VENV) -m pytest -m 'data and not slow and not extras' --numprocesses auto --dist loadfile

test-slow: .venv/dev.stamp
	$(VENV) -m pytest -m slow --numprocesses auto --dist loadfile --durations 10

lint: .venv/dev.stamp
	$(VENV) -m ruff check
	$(VENV) -m ruff format --check
	$(VENV) -m mypy
	.venv/bin/lint-imports
	PATH="$$PWD/.venv/bin:$$PATH" snakefmt --check --compact-diff Snakefile rules
	$(VENV) -m snakemake --lint

bench: .venv/dev.stamp bench-growth
	$(VENV) -m benchmarks

# What the README shows, from a run that had Binder's ratings.
headline: sample
	mkdir -p results/headline
	cp results/sample/tables/binder/table3.md results/sample/figures/binder/domains.png results/headline

generated: .venv/dev.stamp
	$(VENV) -m lexprobe.study.reference docs
	$(VENV) -m lexprobe.data.reference docs/data.md
	$(VENV) -m typer lexprobe.cli utils docs --name lexprobe --title Commands --output docs/commands.md

# An environment that cannot serve is set aside, since it may be the user's own.
%/pyvenv.cfg: always
	@if [ -f $@ ] && $*/bin/python $(IS_SUPPORTED); then \
		$*/bin/python -c 'import pip' 2>/dev/null || $*/bin/python -m ensurepip >/dev/null; exit; \
	fi; \
	for python in $(PYTHON); do \
		"$$python" $(IS_SUPPORTED) && "$$python" -c 'import ensurepip' 2>/dev/null || continue; \
		if [ -e $* ] || [ -L $* ]; then \
			old=$$(mktemp -d $*-old.XXXXXX) && mv $* "$$old" || exit; \
			echo "$* has no supported Python, and was moved into $$old."; \
		fi; \
		echo "Making $* with $$python."; \
		"$$python" -m venv $* || { rm -rf $*; exit 1; }; \
		exit; \
	done; \
	echo "lexprobe needs Python 3.11, 3.12 or 3.13, with its venv module, and found none." \
		"Install one (brew install python@3.13, or apt install python3-venv)," \
		"or name one: make PYTHON=/path/to/python3.13" >&2; \
	exit 1

# Compiled here because some systems write no bytecode later, which slows the start of every job.
.venv/sample.stamp: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(INSTALL) --editable '.[sample]'
	$(VENV) -m compileall -q src
	touch $@

.venv/dev.stamp: .venv/sample.stamp
	$(INSTALL) --editable '.[sample,dev]'
	touch $@

include pretrained.mk
