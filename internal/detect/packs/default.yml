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
  monorepo: 0.0
  migration: 0.2
workflows:
  gitflow:
    base: 0.06
    weights:
      long_topics: 0.95
      production_branch: 5.19
      tagged_production: 0.79
  github-flow:
    base: 0.59
    weights:
      pull_requests: 5.59
      rebased_commits: 4.39
      single_branch: 1.74
  gitlab-flow:
    base: -0.97
    weights:
      deployment_branch: 5.75
      production_branch: 2.38
      staging_branches: 5.04
  release-branches:
    base: 0.25
    weights:
      branch_per_version: 2.17
      maintained_versions: 2.92
  trunk-based:
    base: 0.07
    weights:
      direct_pushes: 4.74
      reviewed_elsewhere: 2.59
      single_branch: 3.22
