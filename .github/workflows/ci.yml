name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The last one listed is `python3`. The Gradescope tests look for python3.10 as well.
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.10
            ${{ matrix.python }}
          cache: pip
      - name: Test
        run: make test slow
      - name: Lint
        if: ${{ !cancelled() && matrix.python == '3.11' }}
        run: make lint
      - name: The judge's branch coverage
        if: ${{ !cancelled() && matrix.python == '3.11' }}
        run: make coverage
      - name: Prove the specs against the references
        if: ${{ !cancelled() }}
        run: make verify
