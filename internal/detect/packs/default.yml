name: default
scoring: softmax
priority: [github-flow, gitflow, trunk-based, release-branches, gitlab-flow]
penalties:
  monorepo: 0
  migration: 0.2
workflows:
  github-flow:
    weights:
      pull_requests: 4
  trunk-based:
    weights:
      direct_pushes: 4
  gitflow:
    base: -1
    weights:
      production_branch: 9
  release-branches:
    base: -1
    weights:
      maintained_versions: 9
  gitlab-flow:
    base: -1
    weights:
      environment_branches: 11
