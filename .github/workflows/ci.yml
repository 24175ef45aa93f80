name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make test PYTHON=python

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs only on systems at least as new as the one that built it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make bundle PYTHON=python
      # An artifact by itself would lose links and the right to run.
      - name: Pack
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Linux) tar -czf digit-lab-linux.tar.gz "Digit Lab" ;;
            macOS) ditto -c -k --keepParent "Digit Lab.app" digit-lab-macos.zip ;;
            Windows) 7z a digit-lab-windows.zip "Digit Lab" ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: digit-lab-${{ runner.os }}
          path: dist/digit-lab-*
