name: Slow tests

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The toolchain scripts are for Debian 12.
    container: rust:1.95-bookworm
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          apt-get update -qq
          apt-get install -y -qq python3-dev python3-pip python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run slow
