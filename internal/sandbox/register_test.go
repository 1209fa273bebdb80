package sandbox_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
)

func postManifest(t *testing.T, gh *sandbox.GitHub, manifest string) int {
	response, err := http.PostForm(gh.Host().Web+"/settings/apps/new", url.Values{"manifest": {manifest}})
	require.NoError(t, err)
	response.Body.Close()
	return response.StatusCode
}

func TestManifestsAreRejectedAsGitHubDoes(t *testing.T) {
	w := newWorld(t, sandbox.Options{Registration: &sandbox.Registration{}})
	for manifest, want := range map[string]int{
		`{"url":"u","default_events":["issues"],"default_permissions":{"issues":"write"}}`: 200,
		`{"url":"u","default_events":["issues"]}`:                                          422,
		`{"url":"u","default_events":["installation"]}`:                                    422,
		`{"url":"u","default_events":["installation_repositories"]}`:                       422,
		`{"url":"u","hook_attributes":{"url":"http://localhost:3000","active":false}}`:     422,
		`{}`: 422,
		`{`:  422,
	} {
		assert.Equal(t, want, postManifest(t, w.GitHub, manifest), manifest)
	}
}

func TestRegistrationIsOffByDefault(t *testing.T) {
	assert.Equal(t, 404, postManifest(t, newWorld(t, sandbox.Options{}).GitHub, `{"url":"u"}`))
}
