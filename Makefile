PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install lint bench

run: .venv/installed
	$(BIN)/snakemake --cores 8 all

test: install
	$(BIN)/pytest -n 2 --dist loadfile

install: .venv/installed .venv/gensim

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# Needs ripgrep, and the real data in a mirror folder: make bench MIRROR=path
bench: install
	$(BIN)/python -m benchmarks $(MIRROR) $(STAGES) $(if $(BASELINE),--baseline $(BASELINE))

.venv/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

.venv/gensim: envs/ncssb.post-deploy.sh .venv/installed
	bash $< $(BIN)/python
	touch $@
