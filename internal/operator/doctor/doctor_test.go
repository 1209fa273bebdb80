package doctor_test

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/operator/doctor"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/webhook"
)

type patient struct {
	doctor.Deployment
	github       *sandbox.GitHub
	installation *sandbox.Installation
	server       *httptest.Server
}

func healthy(t *testing.T) *patient {
	gh := sandbox.Start(sandbox.Options{})
	t.Cleanup(gh.Close)
	app := gh.App()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := github.ValidatePayload(r, []byte(app.WebhookSecret)); err != nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	gh.DeliverTo(server.URL + webhook.Path)
	p := &patient{github: gh, server: server, installation: gh.InstallAll("acme"), Deployment: doctor.Deployment{
		Credentials: ghapp.Credentials{AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret},
		Host:        gh.Host(), PublicURL: server.URL, DatabaseURL: filepath.Join(t.TempDir(), "bot.db"),
	}}
	gh.Flush()
	store, err := db.Open(t.Context(), p.DatabaseURL)
	require.NoError(t, err)
	require.NoError(t, store.Close())
	return p
}

func (p *patient) failADelivery() {
	p.github.SetDeliveryMode(sandbox.DeliveryMode{Fail: true})
	p.installation.AcceptPermissions()
	p.github.SetDeliveryMode(sandbox.DeliveryMode{})
}

func TestEachAilmentIsNamedWithItsFix(t *testing.T) {
	for name, c := range map[string]struct {
		afflict func(*patient)
		want    string // the checks that neither pass nor are skipped
		says    string
	}{
		"healthy": {func(*patient) {}, "", "took a signed ping"},
		"no credentials": {
			func(p *patient) { p.CredentialsProblem = errors.New("none") }, "FAIL key", "CREDENTIALS_PATH",
		},
		"not a key": {func(p *patient) { p.Credentials.PrivateKey = []byte("x") }, "FAIL key", "PEM"},
		"wrong App": {func(p *patient) { p.Credentials.AppID++ }, "FAIL key", "Check APP_ID"},
		"outage":    {func(p *patient) { p.github.SetOutage(true) }, "FAIL key", "Try again"},
		"clock fast": {
			func(p *patient) { p.github.SkewClock(-5 * time.Minute) }, "FAIL key, FAIL clock", "ahead of GitHub's",
		},
		"clock slow": {func(p *patient) { p.github.SkewClock(50 * time.Second) }, "warn clock", "behind GitHub's"},
		"too few permissions": {func(p *patient) { p.github.RequestPermissions(sandbox.Permissions{"issues": "read"}) },
			"FAIL permissions", "lacks Issues: write"},
		"from before the guard": {
			func(p *patient) {
				p.github.RequestPermissions(sandbox.Permissions{"checks": ""})
				p.github.Subscribe("issues", "issue_comment", "repository")
			}, "warn permissions, warn events", "lacks Checks: write, so it checks no pull request",
		},
		"unknown to rulesets": {
			func(p *patient) { p.github.RequestPermissions(sandbox.Permissions{"statuses": ""}) },
			"warn permissions", "lacks Commit statuses: write",
		},
		"deaf to its merge queues": {
			func(p *patient) { p.github.RequestPermissions(sandbox.Permissions{"merge_queues": "read"}) },
			"warn events", "not subscribed to merge_group",
		},
		"too many permissions": {func(p *patient) {
			p.github.RequestPermissions(sandbox.Permissions{"secrets": "read"})
		},
			"warn permissions", "no use for secrets"},
		"not accepted": {
			func(p *patient) {
				p.github.RequestPermissions(sandbox.PublishPermissions)
			}, "warn installations", "acme has not accepted",
		},
		"suspended": {func(p *patient) { p.installation.Suspend() }, "warn installations", "suspended on acme"},
		"uninstalled": {
			func(p *patient) { p.installation.Uninstall() }, "warn installations", "/apps/branchwise/installations/new",
		},
		"events":     {func(p *patient) { p.github.Subscribe("issues") }, "FAIL events", "issue_comment, repository"},
		"no webhook": {func(p *patient) { p.github.DeliverTo() }, "FAIL webhook", "/settings/apps/branchwise"},
		"other URL":  {func(p *patient) { p.PublicURL += "/bot" }, "FAIL webhook", "PUBLIC_URL implies"},
		"other secret": {
			func(p *patient) { p.Credentials.WebhookSecret = "other" }, "FAIL webhook", "same WEBHOOK_SECRET",
		},
		"stopped": {func(p *patient) { p.server.Close() }, "warn webhook", "Start `bot serve`"},
		"failing": {(*patient).failADelivery, "FAIL deliveries", "1 of the last 2 failed"},
		"failed once": {
			func(p *patient) {
				p.failADelivery()
				p.installation.AcceptPermissions()
			}, "warn deliveries", "Later ones arrived",
		},
		"redelivered": {
			func(p *patient) { p.failADelivery(); p.github.Attempts()[1].Send() }, "", "the last 2 arrived",
		},
		"no database": {func(p *patient) { p.DatabaseURL += ".typo" }, "FAIL database", "DATABASE_URL"},
		"not a database": {func(p *patient) {
			_ = os.WriteFile(p.DatabaseURL, bytes.Repeat([]byte("text"), 500), 0o600)
		},
			"FAIL database", "not a database"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := healthy(t)
			c.afflict(p)
			p.github.Flush()
			report := doctor.Examine(t.Context(), p.Deployment)
			var troubles []string
			for _, finding := range report {
				if finding.Status == doctor.Failed || finding.Status == doctor.Warning {
					troubles = append(troubles, string(finding.Status)+" "+finding.Check)
					assert.NotEmpty(t, finding.Fix)
				}
			}
			var printed strings.Builder
			require.NoError(t, report.Print(&printed))
			assert.Equal(t, c.want, strings.Join(troubles, ", "), printed.String())
			assert.Equal(t, strings.Count(c.want, "FAIL"), report.Failures())
			assert.Contains(t, printed.String(), c.says)
			assert.NotContains(t, printed.String(), p.github.App().WebhookSecret)
			assert.NotContains(t, printed.String(), "\x1b", "colour is for terminals")
		})
	}
}
