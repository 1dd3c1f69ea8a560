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
  linux:
    runs-on: ubuntu-24.04
    # The toolchain scripts are for Debian 12.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          apt-get update -qq
          apt-get install -y -qq python3-dev python3-pip python3-venv
          rustup component add clippy rustfmt
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  windows:
    # This image has a second real drive, D:.
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install cmake maturin ninja pytest setuptools
      - name: Test on a subst drive, a junction, a second drive and a share
        run: python scripts/ci/windows.py

  rocm:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        rocm: ["6.4", "7.2"]
    container: rocm/dev-ubuntu-24.04:${{ matrix.rocm }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq build-essential curl python3-dev python3-venv
      - uses: dtolnay/rust-toolchain@stable
      - name: Build the examples
        run: scripts/ci/examples.sh
