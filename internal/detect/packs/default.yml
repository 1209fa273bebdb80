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
    base: 0.14
    weights:
      long_topics: 1.12
      production_branch: 5.1
      tagged_production: 0.82
  github-flow:
    base: 0.57
    weights:
      pull_requests: 5.66
      rebased_commits: 4.54
      single_branch: 1.69
  gitlab-flow:
    base: -0.97
    weights:
      deployment_branch: 5.71
      production_branch: 2.34
      staging_branches: 5.08
  release-branches:
    base: 0.19
    weights:
      branch_per_version: 2.07
      maintained_versions: 3.02
  trunk-based:
    base: 0.07
    weights:
      direct_pushes: 5.12
      reviewed_elsewhere: 2.77
      single_branch: 3.24
