# This workflow has never been run: no Mac was at hand. Its first run is the first test of neuronkit on macOS.
name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Grade the example class, which first proves the confinement
        run: make demo
      - name: Run the tests
        # With CI set, a test would fail for lack of a tool that only .ci/run installs.
        run: env -u CI make test
