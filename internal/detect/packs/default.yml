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
    base: 0.57
    weights:
      pull_requests: 5.55
      rebased_commits: 4.44
      single_branch: 1.77
  gitlab-flow:
    base: -0.97
    weights:
      deployment_branch: 5.75
      production_branch: 2.38
      staging_branches: 5.04
  release-branches:
    base: 0.26
    weights:
      branch_per_version: 2.16
      maintained_versions: 2.92
  trunk-based:
    base: 0.09
    weights:
      direct_pushes: 4.75
      reviewed_elsewhere: 2.62
      single_branch: 3.18
