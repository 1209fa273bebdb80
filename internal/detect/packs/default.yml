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
    base: 0.15
    weights:
      long_topics: 1.14
      production_branch: 5.11
      tagged_production: 0.79
  github-flow:
    base: 0.59
    weights:
      pull_requests: 5.59
      rebased_commits: 4.49
      single_branch: 1.68
  gitlab-flow:
    base: -0.98
    weights:
      deployment_branch: 5.73
      production_branch: 2.37
      staging_branches: 5.06
  release-branches:
    base: 0.23
    weights:
      branch_per_version: 2.18
      maintained_versions: 2.93
  trunk-based:
    base: 0.01
    weights:
      direct_pushes: 4.64
      reviewed_elsewhere: 2.55
      single_branch: 3.26
