# Fixed weights on branch names, tags and merges. It knows three of the five workflows.
name: classic
scoring: sum
priority: [gitflow, github-flow, trunk-based]
penalties:
  monorepo: 0.1
  migration: 0.2
workflows:
  gitflow:
    weights:
      develop_branch: 0.3
      release_prefix: 0.3
      hotfix_prefix: 0.2
      v_tags: 0.2
  github-flow:
    weights:
      any_pull_requests: 0.3
      topics_under_a_week: 0.3
      any_squash_merges: 0.2
      no_develop_branch: 0.2
  trunk-based:
    weights:
      mostly_direct_commits: 0.4
      topics_under_a_day: 0.3
      feature_flags: 0.3
