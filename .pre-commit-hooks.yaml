- id: branchwise
  name: Branchwise
  description: Check a push against the repository's confirmed workflow.
  entry: bot hook pre-commit
  language: golang
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: branchwise-system
  name: Branchwise
  description: The same, with the bot that is on your PATH. Without one, it stops nothing.
  entry: sh -c 'bot hook pre-commit "$@"; [ $? != 3 ]' --
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
