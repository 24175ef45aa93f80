PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test benchmark bundle system-libraries

run: $(VENV)/.app
	$(BIN)/nnapp

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

benchmark: $(VENV)/.benchmarks
	$(BIN)/python benchmarks/run.py $(ONLY)

bundle: $(VENV)/.bundle
	$(BIN)/pyinstaller --noconfirm --log-level WARN tools/bundle/bundle.spec
	$(BIN)/python tools/bundle/prove.py

system-libraries:
	@sh tools/system-libraries.sh "$(PYTHON)"

$(VENV)/.created: | system-libraries
	$(PYTHON) -m venv $(VENV)
	touch $@

$(VENV)/.app: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/.dev $(VENV)/.benchmarks $(VENV)/.bundle: $(VENV)/.%: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet -e ".[$*]"
	touch $@
