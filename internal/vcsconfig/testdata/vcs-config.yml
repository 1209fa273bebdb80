vcs_config:
  type: git
  workflow: gitflow
  details: ""
  detection_method: auto-detected
  confidence_score: 0.96
  detection_evidence:
    - 41 of 44 pull requests were merged into `develop`
  conventions:
    work_branch: develop
    default_branch: main
    production_branch: main
    release_branches:
      - "1.10"
      - "1.9"
    branch_prefixes:
      - feature/
      - fix/
    merge_method: squash
    commit_style: conventional
    sign_off: true
  adaptations:
    artifact_format: branches
    terminology: git
    commit_style: conventional
  confirmed_by: octocat
  confirmed_at: 2027-01-04T10:31:00Z
  cache:
    detected_at: 2027-01-04T10:30:00Z
    valid_until: 2027-01-11T10:30:00Z
