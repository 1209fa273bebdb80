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
    base: -0.17
    weights:
      long_topics: 1.51
      production_branch: 7.87
      tagged_production: 0.84
  github-flow:
    base: 1.01
    weights:
      pull_requests: 6.0
      rebased_commits: 3.43
      single_branch: 3.06
  gitlab-flow:
    base: -1.69
    weights:
      deployment_branch: 8.67
      production_branch: 3.57
      staging_branches: 7.35
  release-branches:
    base: 0.77
    weights:
      branch_per_version: 3.26
      maintained_versions: 3.58
  trunk-based:
    base: 0.09
    weights:
      direct_pushes: 8.82
      reviewed_elsewhere: 4.08
      single_branch: 3.87
