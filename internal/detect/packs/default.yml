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
    base: 0.14
    weights:
      long_topics: 1.14
      production_branch: 5.09
      tagged_production: 0.83
  github-flow:
    base: 0.59
    weights:
      pull_requests: 5.48
      rebased_commits: 4.38
      single_branch: 1.85
  gitlab-flow:
    base: -0.97
    weights:
      deployment_branch: 5.72
      production_branch: 2.35
      staging_branches: 5.07
  release-branches:
    base: 0.2
    weights:
      branch_per_version: 2.06
      maintained_versions: 3.02
  trunk-based:
    base: 0.04
    weights:
      direct_pushes: 4.78
      reviewed_elsewhere: 2.73
      single_branch: 3.27
