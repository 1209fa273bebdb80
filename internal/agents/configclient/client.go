// Package configclient fetches a confirmed config from a Branchwise server.
package configclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/branchwise/branchwise/api"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// ErrNotFound is the server's 404.
var ErrNotFound = errors.New("the server has no confirmed config for it, or the token cannot read it")

// Fetch asks a Branchwise server for the config of repository, given as owner/name.
func Fetch(ctx context.Context, server, token, repository string) (vcsconfig.Config, error) {
	var none vcsconfig.Config
	address, err := url.Parse(strings.TrimSpace(server))
	if err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http") {
		return none, errors.New("write the server's address like https://branchwise.example.com")
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	if address.Scheme == "http" && !ip.IsLoopback() && address.Hostname() != "localhost" {
		return none, errors.New("the server's address must start with https://, because your GitHub token " +
			"is sent there")
	}
	owner, name, _ := strings.Cut(repository, "/")
	if !ghhost.IsName(owner) || !ghhost.IsName(name) {
		return none, fmt.Errorf("%q is not a repository: write it like octocat/hello-world",
			phrase.OneLine(repository, 200))
	}
	if token = strings.TrimSpace(token); token == "" {
		return none, errors.New("the server needs a GitHub token: set GITHUB_TOKEN, for example to $(gh auth token)")
	}
	client := ghhost.NewTokenClient(20 * time.Second)
	defer client.CloseIdleConnections()
	response, body, err := client.Fetch(ctx, address.JoinPath("api/v1/repos", owner, name, "config").String(), token)
	if err != nil {
		return none, err
	}
	status := response.StatusCode
	// Only our own 404 means "none": another server's means a wrong address.
	var refused struct{ Message string }
	_ = json.Unmarshal(body, &refused)
	switch {
	case status == http.StatusOK:
		config, err := vcsconfig.Parse(body)
		if err != nil {
			return none, fmt.Errorf("the server's answer is not a config: %w", err)
		}
		return config, nil
	case status == http.StatusNotFound && refused.Message == api.NotFoundMessage:
		return none, fmt.Errorf("%s: %w", repository, ErrNotFound)
	case refused.Message == "":
		refused.Message = "Is that the address of a Branchwise server?"
	}
	return none, fmt.Errorf("%s answered %d. %s", address.Host, status, phrase.OneLine(refused.Message, 200))
}
