# Pushing a tag such as v1.2.0 runs govulncheck, and then GoReleaser with this file. The toolchain line in go.mod
# picks the Go that builds the release, so raise it when Go has a security fix.
# `goreleaser release --snapshot --clean` writes the archives to dist/ instead. It needs gcc-aarch64-linux-gnu.
version: 2
project_name: branchwise

before:
  hooks:
    - scripts/licences

builds:
  # The server needs SQLite, and so a C compiler for each target.
  - &bot
    id: complete
    main: ./cmd/bot
    binary: bot
    flags: [-trimpath]
    ldflags: ["-s -w -X main.releaseVersion=v{{ .Version }}"]
    targets: [linux_amd64, linux_arm64]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-gnu-gcc
  - <<: *bot
    id: local-commands
    targets: [darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]

archives:
  # With no version in the name, releases/latest/download/NAME always works.
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, THIRD-PARTY-LICENSES, README.md, CHANGELOG.md, app.yml, docs/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
