package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/browsertest"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/webhook"
	"github.com/branchwise/branchwise/internal/workflow"
)

// unregistered is the program with no credentials. launch starts it, and returns the link that it prints.
func (w *world) unregistered() (r *replica, launch func() string) {
	r, credentials := &replica{world: w, port: freePort(w.t)}, filepath.Join(w.t.TempDir(), "app.json")
	w.t.Cleanup(func() { _ = r.signal(syscall.SIGKILL) })
	return r, func() string {
		terminal := &lockedBuffer{}
		r.process = w.bot("serve")
		r.process.Env = []string{
			"GITHUB_SERVER_URL=" + w.Host().Web, "DATABASE_URL=" + w.options.DatabaseURL,
			"CREDENTIALS_PATH=" + credentials, "HOST=127.0.0.1", fmt.Sprint("PORT=", r.port),
		}
		r.process.Stdout, r.process.Stderr = io.MultiWriter(terminal, &r.printed), w.log
		require.NoError(w.t, r.process.Start())
		link := regexp.MustCompile(`(http\S+)\n`)
		w.await("a link", func() bool { return link.MatchString(terminal.String()) })
		return link.FindStringSubmatch(terminal.String())[1]
	}
}

func TestCtrlCDuringASlowCallbackKeepsTheAppsKey(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t, func(g *sandbox.Options, _ *server.Options) { g.Registration = &sandbox.Registration{} })
	r, launch := w.unregistered()
	form, err := http.PostForm(launch(), url.Values{"public_url": {"bw.example.com"}})
	require.NoError(t, err)
	defer form.Body.Close()
	page, err := io.ReadAll(form.Body)
	require.NoError(t, err)
	toGitHub := regexp.MustCompile(`action="(.*)">\n.*value="(.*)"`).FindStringSubmatch(string(page))

	ended := make(chan error, 1)
	w.BeforeNext("POST /app-manifests/*/conversions", func() {
		go func() { ended <- r.signal(os.Interrupt) }()
		for len(ended) == 0 && !strings.Contains(r.printed.String(), "Waiting for GitHub") {
			time.Sleep(20 * time.Millisecond)
		}
	})
	values := url.Values{"manifest": {html.UnescapeString(toGitHub[2])}, "name": {"Branchwise"}}
	if cutOff, err := http.PostForm(toGitHub[1], values); err == nil {
		cutOff.Body.Close()
	}
	require.NoError(t, <-ended)
	require.Equal(t, w.Host().Web+"/apps/branchwise/installations/new", launch())
}

func TestPublicURLIsCheckedAtStart(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t)
	serve := w.bot("serve")
	serve.Env = append(serve.Env, "PUBLIC_URL=htps://bw.example.com")
	output, err := serve.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), `PUBLIC_URL: "htps://bw.example.com" is not a web address`)

	w.replicas(1, "PUBLIC_URL= BW.example.com/api/github/webhooks")
	i := w.install()
	i.tick("confirm")
	require.Contains(t, i.issue.Body(), "https://bw.example.com/api/v1/repos/acme/widgets/config")
}

func TestTheProgramIsSetUpAcrossRestartsAndKeepsItsAddress(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	w := newStoppedWorld(t, func(g *sandbox.Options, _ *server.Options) { g.Registration = &sandbox.Registration{} })
	r, launch := w.unregistered()
	restart := func() string {
		require.Error(t, r.signal(syscall.SIGKILL))
		return launch()
	}

	link := launch()
	b.Open(link)
	require.Contains(t, b.Text("details"), fmt.Sprint("ngrok http ", r.port))
	b.Fill("#public_url", "bw.example.com")
	b.Click("#continue")
	b.WaitFor("#create")
	require.Equal(t, link, restart())
	b.Click("#create")
	b.WaitFor("#install")

	install := restart()
	require.Equal(t, w.Host().Web+"/apps/branchwise/installations/new", install)
	b.Reload()
	b.WaitFor("#install")
	home, err := http.Get(r.address())
	require.NoError(t, err)
	defer home.Body.Close()
	page, err := io.ReadAll(home.Body)
	require.NoError(t, err)
	require.Contains(t, string(page), install)

	w.url = r.address()
	w.DeliverTo(w.url + webhook.Path)
	repo := w.addRepo("acme/widgets", workflow.GitHubFlow)
	w.Install("acme", repo)
	w.await("the issue", func() bool { return len(repo.BotIssues()) == 1 })
	i := installed{world: w, repo: repo, issue: w.onlyIssue(repo)}
	i.tick("confirm")
	require.Contains(t, i.issue.Body(), "https://bw.example.com/api/v1/repos/acme/widgets/config")
	require.NotContains(t, w.log.String(), "key=")
}
