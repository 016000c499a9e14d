- id: eidos-judge
  name: eidos judge
  description: Refuse a change that skips, deletes or weakens a test, or leaves a stub, a debugger or a secret behind.
  entry: eidos judge --staged
  args: [--fail-on, revise]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
