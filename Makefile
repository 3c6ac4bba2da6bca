PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test slow coverage lint verify bench

demo: .venv/installed
	$(BIN)/grader grade examples/class -a hangman --out results

quick: .venv/installed-dev
	$(BIN)/pytest -n auto tests/spec tests/intake tests/submission tests/classroom/roster tests/judge \
		tests/test_docs.py tests/test_layout.py tests/test_text.py \
		--ignore tests/judge/test_laws.py -m "not slow"

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

slow: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow

# Of the judge, by the tests that run it in their own process.
coverage: .venv/installed-dev
	$(BIN)/pytest -n auto --cov grader/judge --cov-branch tests/judge tests/drafting/test_draft.py \
		--ignore tests/judge/test_laws.py -k "not test_a_change_costs or bank or guess or receipt"

# Programs of one name stand in several folders, so mypy takes them a group at a time.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict grader benchmarks
	$(BIN)/mypy --strict specs/*.py
	$(BIN)/mypy --strict assignments/*/*.py
	$(BIN)/mypy --strict $(filter-out reference/hangman_solver/%,$(wildcard reference/*/*.py))
	$(BIN)/mypy --strict reference/hangman_solver/house reference/hangman_solver/builder
	$(BIN)/lint-imports

verify: .venv/installed
	$(BIN)/grader verify --mutants --fairness --sample 6
	for spec in examples/*/*/*.yaml; do $(BIN)/grader verify -a $$spec --fairness --sample 3 || exit; done

bench: .venv/installed-dev
	$(BIN)/python benchmarks/run.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
