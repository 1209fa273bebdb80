// Package branchwise embeds the files at the project's root that the binary needs.
package branchwise

import _ "embed"

// Manifest is app.yml, the GitHub App manifest.
//
//go:embed app.yml
var Manifest []byte
