package sandbox_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
)

func TestJWTsAreHeldToTheClock(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for skew, want := range map[time.Duration]int{0: 0, -time.Minute: 401, 3 * time.Minute: 401} {
		w.SkewClock(skew)
		assert.Equal(t, want, statusOf(w.app.Apps.Get(t.Context(), "")), skew)
	}
	w.SkewClock(0)
	assert.Equal(t, 401, statusOf(w.bot.Apps.Get(t.Context(), "")), "an installation token is no JWT")
	assert.Equal(t, 401, statusOf(w.app.Repositories.Get(t.Context(), "acme", "widgets")),
		"a JWT is no installation token")
}

func TestATokenIsScopedToItsRepositoriesAndPermissions(t *testing.T) {
	w, ctx := newWorld(t, sandbox.Options{}), t.Context()
	w.AddRepo("acme/public", w.git)
	w.AddRepo("acme/secret", w.git, sandbox.Private)
	assert.Equal(t, 0, statusOf(w.bot.Repositories.Get(ctx, "acme", "public")))
	assert.Equal(t, 403, status(w.ask("public")))
	assert.Equal(t, 404, status(w.ask("secret")))
	assert.Equal(t, 403, statusOf(w.bot.Git.CreateBlob(ctx, "acme", "widgets", github.Blob{Content: "x"})))

	token, _, err := w.app.Apps.CreateInstallationToken(ctx, w.installation.ID, nil)
	require.NoError(t, err)
	assert.Regexp(t, `^ghs_1_[\w.-]{490,}$`, token.GetToken())
}

func TestTokensEndWithTheirInstallation(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	require.NoError(t, w.ask("widgets"))
	w.installation.Suspend()
	assert.Equal(t, 403, status(w.ask("widgets")))
	w.installation.Unsuspend()
	assert.NoError(t, w.ask("widgets"))
	w.installation.Uninstall()
	assert.Equal(t, 401, status(w.ask("widgets")))
	assert.Equal(t, 404, statusOf(w.app.Apps.CreateInstallationToken(t.Context(), w.installation.ID, nil)))
}

func TestNewPermissionsWaitForTheOwner(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	write := func() int {
		return statusOf(w.clientOf(w.installation).Git.CreateBlob(t.Context(), "acme", "widgets",
			github.Blob{Content: "x"}))
	}
	w.RequestPermissions(sandbox.PublishPermissions)
	assert.Equal(t, 403, write())
	w.installation.AcceptPermissions()
	assert.Equal(t, 0, write())
}

func TestWhoSeesAPrivateRepository(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.repo.SetPrivate(true)
	w.repo.Grant("dev-1", sandbox.Read)
	for token, want := range map[string]int{
		w.UserToken("dev-1"): 0, w.repo.ActionsToken(): 0,
		w.UserToken("stranger"): 404, w.AddRepo("acme/other", w.git).ActionsToken(): 404, "made-up": 401,
	} {
		assert.Equal(t, want,
			statusOf(w.client(github.WithAuthToken(token)).Repositories.Get(t.Context(), "acme", "widgets")))
	}
	assert.Equal(t, http.StatusNotFound, statusOf(w.client().Repositories.Get(t.Context(), "acme", "widgets")))
}

func TestRolesMapToLegacyPermissions(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for role, want := range map[sandbox.Role]string{
		sandbox.Admin: "admin", sandbox.Maintain: "write", sandbox.Write: "write", "release-manager": "write",
		sandbox.Triage: "read", sandbox.Read: "read", sandbox.None: "read",
	} {
		w.repo.Grant("dev-1", role)
		level, _, err := w.bot.Repositories.GetPermissionLevel(t.Context(), "acme", "widgets", "dev-1")
		require.NoError(t, err)
		assert.Equal(t, want, level.GetPermission(), role)
	}
	assert.Equal(t, 404, statusOf(w.bot.Repositories.GetPermissionLevel(t.Context(), "acme", "widgets", "nobody")))
}

func TestTenThousandRepositoriesArePaged(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for n := range 10_000 {
		w.AddRepo(fmt.Sprintf("big/repo-%d", n), w.git)
	}
	bot := w.clientOf(w.InstallAll("big"))
	first, response, err := bot.Apps.ListRepos(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, first.Repositories, 30)
	assert.Equal(t, 10_000, first.GetTotalCount())
	assert.Equal(t, 2, response.NextPage)

	last, response, err := bot.Apps.ListRepos(t.Context(), &github.ListOptions{Page: 100, PerPage: 500})
	require.NoError(t, err)
	assert.Equal(t, "big/repo-9999", last.Repositories[99].GetFullName())
	assert.Zero(t, response.NextPage)
}
