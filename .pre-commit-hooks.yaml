- id: realfix
  name: realfix
  description: Assess the staged Java changes
  entry: realfix check --quiet
  language: python
  # realfix reads the index itself, and a commit that only deletes files must reach it too.
  pass_filenames: false
  always_run: true
  # The risk is worth seeing on a commit that passes.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
