name: Branchwise check
description: Check a pull request's base, branch and commits against the repository's confirmed workflow.
branding: {icon: git-branch, color: green}

inputs:
  strict:
    description: Fail on any miss, not only on a wrong base or another line's commits.
    default: "false"
  server:
    description: A Branchwise server to ask for the config, before .github/vcs-config.yml.
    default: ""
  token:
    description: Shows the server that this job may read the repository.
    default: ${{ github.token }}
  path:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - name: Download bot, if this is a release
      id: download
      shell: bash
      env:
        BRANCHWISE_VERSION: ${{ github.action_ref }}
        BRANCHWISE_BIN: ${{ runner.temp }}/branchwise
      run: |
        if [[ $BRANCHWISE_VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ && $RUNNER_OS != Windows ]]; then
          sh "$GITHUB_ACTION_PATH/scripts/install" >/dev/null
          echo done=true >>"$GITHUB_OUTPUT"
        elif ! command -v go >/dev/null; then
          echo needs-go=true >>"$GITHUB_OUTPUT"
        fi
    # macOS runners have no Go. A job that has one keeps it.
    - if: steps.download.outputs.needs-go
      uses: actions/setup-go@v7
      with:
        go-version: stable
        cache: false
    - name: Build bot
      if: ${{ !steps.download.outputs.done }}
      shell: bash
      run: CGO_ENABLED=0 GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/branchwise/" ./cmd/bot
    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        PULL_NUMBER: ${{ github.event.pull_request.number }}
      run: sh "$GITHUB_ACTION_PATH/scripts/fetch-history"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BRANCHWISE_URL: ${{ inputs.server }}
        GITHUB_TOKEN: ${{ inputs.token }}
        STRICT: ${{ inputs.strict }}
      run: '"$RUNNER_TEMP/branchwise/bot" check --strict="$STRICT"'
