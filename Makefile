PYTHON ?= python3
BIN := .venv/bin
STUDIO := .venv-label-studio
SDK := .venv-label-studio-ml
# Set TORCH_INDEX to the address of PyTorch's CPU wheels to avoid the larger CUDA build that PyPI gives Linux.
TORCH := torch==2.13.0
LABEL_STUDIO := label-studio==1.23.2

.PHONY: demo test install test-tools lint bench

demo: install $(STUDIO)/installed
	@exec $(BIN)/glossator demo --data-dir demo-data --label-studio $(STUDIO)/bin/label-studio $(ARGS)

test: test-tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

install: .venv/installed

test-tools: .venv/installed-dev $(STUDIO)/installed $(SDK)/installed

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make bench CORPUS=sentences.jsonl
bench: .venv/installed-dev
	$(BIN)/python scripts/benchmark $(CORPUS) $(ARGS)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Glossator needs Python 3.11 or later: make PYTHON=python3.11")'
	@command -v $${CXX:-c++} >/dev/null || { echo "Annoy compiles at install and needs a C++ compiler: apt install build-essential python3-dev, or xcode-select --install"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

# Label Studio pins libraries that we use too, so it gets an environment of its own.
$(STUDIO)/installed:
	$(PYTHON) -m venv $(STUDIO)
	$(STUDIO)/bin/pip install --quiet $(LABEL_STUDIO)
	@touch $@

# For testing the forwarder. The SDK imports rq and redis without declaring them.
$(SDK)/installed:
	$(PYTHON) -m venv $(SDK)
	$(SDK)/bin/pip install --quiet label-studio-ml==1.0.9 'rq==2.12.*' redis
	@touch $@
