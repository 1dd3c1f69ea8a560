# Copy this to .github/workflows/. It needs no GPU and no ROCm. Name the sources and flags in hipify.toml.
name: ROCm portability

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx install hipify-rs
      - name: Write the report
        run: hipify-rs check --fail-on never -o hipify-report.html
      - uses: actions/upload-artifact@v4
        with:
          name: hipify-report
          path: hipify-report.html
      # Add `--baseline FILE` to fail only on new findings.
      - name: Annotate the sources, and fail on errors
        run: hipify-rs check --format github
