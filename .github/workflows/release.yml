name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache: false
      # This also fails once the toolchain in go.mod lacks a security fix that bot needs.
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./cmd/bot
      - run: sudo apt-get update && sudo apt-get install --yes gcc-aarch64-linux-gnu
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
