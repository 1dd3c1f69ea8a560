- id: hipify-rs-check
  name: hipify-rs check
  description: Say what will break on AMD GPUs
  language: rust
  entry: hipify-rs check
  # A header's findings depend on the files that include it, so the whole project is checked.
  pass_filenames: false
  files: (?i)(\.(cuh?|cuhpp|hip|[ch](pp|xx|\+\+)?|cc|hh|in[cl]|[it]pp|txx|tcc)|(^|/)(hipify|pyproject)\.toml)$
