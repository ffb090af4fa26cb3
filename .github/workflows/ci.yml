name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    defaults:
      run:
        working-directory: mon été 课程 # as awkward as a learner's folder
    env:
      OPENBLAS_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          path: mon été 课程
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt -e ".[test]"
      # The tests of `make test`, since Windows has no make.
      - run: python -m pytest --numprocesses=auto --dist=loadgroup --nbval -m "not slow"

  full:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu ships Chromium only as a snap.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
        env:
          COURSE_PYODIDE_CDN: "1" # the JupyterLite tests run on the wheels that readers get
