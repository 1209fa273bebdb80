vcs_config:
  format_version: 2
  type: git
  workflow: gitflow
  details: ""
  detection_method: hybrid
  confidence_score: 0.96
  detection_evidence:
    - All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)
    - All of the last 5 releases are tagged on `main`
  conventions:
    work_branch: develop
    default_branch: main
    production_branch: main
    hotfix_base: main
    hotfix_name: hotfix/*
    promotion_method: merge
    branch_prefixes:
      - feature/
      - fix/
    merge_method: squash
    commit_style: conventional
    sign_off: true
    tag_pattern: vX.Y.Z
  corrected:
    - merge_method
    - sign_off
  adaptations:
    artifact_format: branches
    terminology: git
    commit_style: conventional
  confirmed_by: maintainer
  confirmed_at: 2027-01-04T20:31:40Z
  cache:
    detected_at: 2027-01-04T20:31:28Z
    valid_until: 2027-01-11T20:31:28Z
