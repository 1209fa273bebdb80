# The GitHub App manifest. `bot serve` registers the App from it.
name: Branchwise
description: Works out how a repository branches, merges and releases, and asks a maintainer to confirm it.
url: https://github.com/branchwise/branchwise
public: false

# installation and installation_repositories always arrive; listing them gets the manifest rejected.
# Write access to checks brings check_run and check_suite.
default_events:
  - issues
  - issue_comment
  - repository
  - pull_request
  - push
  - create
  - delete

default_permissions:
  issues: write
  contents: read
  pull_requests: read
  checks: write
  statuses: write # never used, but a ruleset can require a check only from an App that has it
  metadata: read
