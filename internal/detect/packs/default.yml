# Written by `bot audit --fit`.
name: default
scoring: softmax
priority:
  - github-flow
  - gitflow
  - trunk-based
  - release-branches
  - gitlab-flow
penalties:
  monorepo: 0
  migration: 0.2
workflows:
  gitflow:
    base: -0.42
    weights:
      long_topics: 0.26
      production_branch: 5.64
      tagged_production: 0.89
  github-flow:
    base: 0.94
    weights:
      pull_requests: 3.28
      rebased_commits: 2.55
      single_branch: 0.22
  gitlab-flow:
    base: -1.45
    weights:
      deployment_branch: 7.71
      production_branch: 3.24
      staging_branches: 5.17
  release-branches:
    base: 0.56
    weights:
      branch_per_version: 1.65
      maintained_versions: 1.78
      travelling_fixes: 2.22
  trunk-based:
    base: 0.37
    weights:
      direct_pushes: 5.11
      reviewed_elsewhere: 4.62
      single_branch: 0.34
