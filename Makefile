PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
SOURCES := pyproject.toml setup.py $(wildcard csrc/*.* pokereval/*.py pokereval/cards/*.py pokereval/games/*.py \
	pokereval/kernels/*.py pokereval/kernels/*/*.py)
PYTEST := "$(BIN)/python" -m pytest -q -n 2 --dist loadgroup
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -g -UNDEBUG
# The build needs this too, because it imports the extension to compile the kernels.
SANITIZER_RUNTIME = ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)"
FUZZ_SECONDS ?= 180
# Only the benchmarks use these, and some have no build for every Python version.
OPTIONAL_PEERS := holdem-hand-evaluator pkcore-py pkrbot pyo3-poker-eval

# Installs skip the bytecode, so without a cache every process would compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE

COMMA := ,

.PHONY: demo test test-slow test-cuda bench tables data sanitize boundscheck fuzz neon

demo: $(VENV)/.has-core
	"$(BIN)/pokereval" equity AhKh QsQc

test: $(VENV)/.has-test
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.has-test
	$(PYTEST) -m slow

# It needs Python 3.14 and a large download, but no GPU.
test-cuda: $(VENV)/.has-test+cuda
	"$(BIN)/mypy"
	$(PYTEST) tests/kernels/test_cuda.py
	$(PYTEST) -m "not slow" tests/test_docs.py tests/test_layers.py tests/test_pinned.py

bench: $(VENV)/.has-bench
	for peer in $(OPTIONAL_PEERS); do \
		"$(BIN)/python" -m pip install -q --upgrade $$peer 2> $(VENV)/$$peer.log || \
			echo "Skipping $$peer, which did not install: see $(VENV)/$$peer.log"; \
	done
	"$(BIN)/pytest" -q -rs benchmarks --benchmark-quiet

# Replaces the manual's three generated files. OVERWRITE=1 also replaces edited files in tables/.
tables: $(VENV)/.has-plot
	"$(BIN)/pokereval" charts --out tables $(if $(filter 1,$(OVERWRITE)),--overwrite)
	mkdir -p build
	"$(BIN)/pokereval" games --markdown > build/game-list.md
	mv build/game-list.md docs/reference/game-list.md
	"$(BIN)/python" -c "import pokereval as pe; \
		pe.chart('holdem-starting-hands').plot(3).savefig('docs/starting-hands.png', dpi=90)"
	"$(BIN)/python" examples/button_range.py docs/button-range.png --overwrite

data: $(VENV)/.has-core
	"$(BIN)/python" -m pokereval.precompute

# Builds and tests a copy, so that the usual extension stays as it is.
sanitize: $(VENV)/.has-test
	rm -rf build/sanitize && mkdir -p build/sanitize
	cp -r benchmarks csrc docs examples pokereval tables tests LICENSE *.md *.toml setup.py build/sanitize
	cd build/sanitize && rm -f pokereval/*.so && CFLAGS="$(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
		$(SANITIZER_RUNTIME) "$(BIN)/python" setup.py -q build_ext --inplace
	cd build/sanitize && $(SANITIZER_RUNTIME) $(PYTEST)

boundscheck: $(VENV)/.has-test
	POKEREVAL_KERNEL_TARGET=jit NUMBA_BOUNDSCHECK=1 $(PYTEST)

fuzz: $(VENV)/.has-fuzz
	for parser in cards holdem omaha razz history; do \
		"$(BIN)/python" -m tests.fuzz $$parser -max_total_time=$(FUZZ_SECONDS) || exit 1; \
	done

neon:
	mkdir -p build
	aarch64-linux-gnu-gcc -O3 -Wall -Wextra -static -Icsrc -o build/check-paths tests/check_paths.c \
		$(filter-out csrc/python.c csrc/kernel_call.c,$(wildcard csrc/*.c))
	qemu-aarch64 build/check-paths

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: $(SOURCES) | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install -q --no-compile -e ".$(if $(filter core,$*),,[$(subst +,$(COMMA),$*)])"
	touch $@
