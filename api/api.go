// Package api holds the published descriptions of the config file and the HTTP API.
package api

import _ "embed"

// Schema is the JSON Schema of a config. `go test ./internal/vcsconfig -update` writes it.
//
//go:embed vcs-config.schema.json
var Schema []byte

// OpenAPI describes the HTTP API.
//
//go:embed openapi.json
var OpenAPI []byte
