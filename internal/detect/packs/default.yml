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
    base: 0.13
    weights:
      long_topics: 1.15
      production_branch: 5.1
      tagged_production: 0.82
  github-flow:
    base: 0.59
    weights:
      pull_requests: 5.58
      rebased_commits: 4.47
      single_branch: 1.73
  gitlab-flow:
    base: -0.98
    weights:
      deployment_branch: 5.73
      production_branch: 2.35
      staging_branches: 5.07
  release-branches:
    base: 0.23
    weights:
      branch_per_version: 2.18
      maintained_versions: 2.94
  trunk-based:
    base: 0.03
    weights:
      direct_pushes: 4.7
      reviewed_elsewhere: 2.56
      single_branch: 3.26
