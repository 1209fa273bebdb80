package setup_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/operator/setup"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/browsertest"
)

const webhookURL = "https://bot.example.com/api/github/webhooks"

// activation is what the server was taken live with.
type activation struct {
	ghapp.Credentials
	publicURL string
}

// fixture is a GitHub, and a server that keeps its address and its files across restarts.
type fixture struct {
	t        *testing.T
	github   *sandbox.GitHub
	options  setup.Options
	base     string
	link     string
	terminal strings.Builder
	running  atomic.Pointer[setup.Setup]
	live     atomic.Pointer[activation]
	broken   atomic.Bool
}

func start(t *testing.T, registration sandbox.Registration) *fixture {
	f := &fixture{t: t, github: sandbox.Start(sandbox.Options{Registration: &registration})}
	t.Cleanup(f.github.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.running.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.options = setup.Options{
		Host: f.github.Host(), Port: server.Listener.Addr().(*net.TCPAddr).Port, Terminal: &f.terminal,
		CredentialsPath: filepath.Join(t.TempDir(), "data", "app.json"),
		Activate: func(credentials ghapp.Credentials, publicURL string) error {
			if f.broken.Load() {
				return errors.New("the database is down")
			}
			assert.Nil(t, f.live.Swap(&activation{credentials, publicURL}), "it went live twice")
			return nil
		},
	}
	f.restart()
	f.link = regexp.MustCompile(`http\S+`).FindString(f.terminal.String())
	f.base, _, _ = strings.Cut(f.link, "/setup")
	return f
}

func (f *fixture) restart() {
	f.live.Store(nil)
	f.terminal.Reset()
	running, err := setup.Start(f.t.Context(), f.options)
	require.NoError(f.t, err)
	f.running.Store(running)
}

// visit posts the form, if there is one.
func (f *fixture) visit(address string, form url.Values) (status int, body string) {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[form == nil]
	request, err := http.NewRequest(method, address, strings.NewReader(form.Encode()))
	require.NoError(f.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	require.NoError(f.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(f.t, err)
	return response.StatusCode, string(text)
}

// submit fills in the form, and returns what the browser would then post to GitHub.
func (f *fixture) submit(form url.Values) (action, manifest string) {
	_, body := f.visit(f.link, form)
	match := regexp.MustCompile(`action="(.*)">\n.*value="(.*)"`).FindStringSubmatch(body)
	require.NotNil(f.t, match, body)
	return match[1], html.UnescapeString(match[2])
}

// register goes all the way without a browser, and returns the last page.
func (f *fixture) register() (status int, body string) {
	action, manifest := f.submit(url.Values{"public_url": {"bot.example.com"}})
	return f.visit(action, url.Values{"manifest": {manifest}, "name": {"Branchwise"}})
}

// assertLive checks that the server runs as app, and would again after a restart.
func (f *fixture) assertLive(app sandbox.App) {
	want := ghapp.Credentials{AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret}
	require.NotEmpty(f.t, want.WebhookSecret)
	assert.Equal(f.t, webhookURL, app.WebhookURL)
	for range 2 {
		assert.Equal(f.t, &activation{want, "https://bot.example.com"}, f.live.Load())
		assert.Contains(f.t, f.terminal.String(), "/apps/"+app.Slug+"/installations/new")
		f.restart()
	}
	assertPrivate(f.t, f.options.CredentialsPath)
	assert.NoFileExists(f.t, f.options.CredentialsPath+".pending")
	_, body := f.visit(f.link, url.Values{"public_url": {"other.example.com"}})
	assert.NotContains(f.t, body, "<form", "the link registers no other App")
}

func assertPrivate(t *testing.T, path string) {
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

func permissions(toFiles string) sandbox.Permissions {
	want := sandbox.Permissions(setup.DefaultManifest().Permissions)
	want["contents"], want["pull_requests"] = toFiles, toFiles
	return want
}

func TestFromTheLinkToAnInstalledAppWithMistakesOnTheWay(t *testing.T) {
	t.Parallel()
	b, f := browsertest.Start(t), start(t, sandbox.Registration{})
	b.UsePhone()
	b.Open(f.base)
	assert.Equal(t, "Branchwise is not set up yet", b.Text("h1"))
	b.Open(f.link)
	assert.Contains(t, b.Text("details"), "cloudflared tunnel --url "+f.base)
	assert.Contains(t, b.Text("details"), fmt.Sprint("ngrok http ", f.options.Port))
	b.Screenshot("setup")

	b.Fill("#organization", "<b>acme</b>")
	b.Fill("#public_url", "https://bot.example,com")
	b.Click("#write_access")
	b.Click("#continue")
	assert.Contains(t, b.Text("#organization-problem"), `"<b>acme</b>" is not an organisation's name`)
	assert.Contains(t, b.Text("#public_url-problem"), "is not a web address")
	assert.Len(t, b.Texts("[aria-invalid=true]"), 2)
	b.WaitFor("#organization:focus")
	assert.True(t, b.FitsWindow())
	b.Screenshot("setup-mistakes")

	b.Fill("#organization", "https://github.com/orgs/acme/people")
	b.Click("#continue")
	b.WaitFor("#public_url:focus")
	b.Back()
	b.WaitFor("#organization-problem")
	b.Reload()
	b.WaitFor("#write_access:checked")

	b.Fill("#organization", "https://github.com/orgs/acme/people")
	b.Fill("#public_url", " Bot.example.com")
	b.Type("#public_url", kb.End+"/setup")
	b.WaitUntil(`document.getElementById("webhook-url").textContent === "` + webhookURL + `"`)
	b.Click("#continue")
	b.WaitFor("#create")
	b.Back()
	b.Click("#continue")
	b.Click("#create")
	b.WaitFor("#install")
	assert.Equal(t, webhookURL, b.Text("#webhook-url"))
	assert.True(t, b.FitsWindow())
	b.Screenshot("setup-done")
	app := f.github.App()
	f.assertLive(app)
	assert.Equal(t, "acme", app.Owner)
	assert.Equal(t, permissions("write"), app.Permissions)

	b.Reload()
	b.Click("#install")
	b.WaitFor("#install-all")
	b.Back()
	b.WaitFor("#install")
	b.Open(f.base)
	assert.Equal(t, "Branchwise is running", b.Text("h1"))
	b.Click("#install")
	b.Click("#install-all")
	assert.Equal(t, "Branchwise for acme is installed", b.Text("#installed"))
}

func TestRegistrationSurvivesARestartAndASecondTab(t *testing.T) {
	t.Parallel()
	first, f := browsertest.Start(t), start(t, sandbox.Registration{TakenNames: []string{"Branchwise"}})
	toGitHub := func(b *browsertest.Browser, address string) {
		b.Open(f.link)
		b.Fill("#public_url", address)
		b.Click("#continue")
		b.WaitFor("#create")
	}
	toGitHub(first, webhookURL)
	f.restart()
	assert.Contains(t, f.terminal.String(), f.link, "the link stays the same")
	assertPrivate(t, f.options.CredentialsPath+".pending")
	second := first.NewTab()
	toGitHub(second, "other.example.com")
	f.restart()

	first.ToFront()
	first.Click("#create")
	first.WaitFor("[role=alert]")
	first.Fill("#name", "Our Branchwise")
	first.Click("#create")
	first.WaitFor("#install")
	app := f.github.App()
	assert.Equal(t, permissions("read"), app.Permissions)
	f.assertLive(app)

	second.ToFront()
	second.Fill("#name", "Second")
	second.Click("#create")
	second.WaitFor("#install")
	sparePath := fmt.Sprint(f.options.CredentialsPath, ".spare-", f.github.App().ID)
	assert.Contains(t, second.Text("[role=alert]"), sparePath)
	second.UsePhone()
	second.Screenshot("setup-second-tab")
	f.assertLive(app)
	assertPrivate(t, sparePath)

	assert.Contains(t, second.Text("[role=alert]"), "CREDENTIALS_PATH="+sparePath)
	firstPath := f.options.CredentialsPath
	f.options.CredentialsPath = sparePath
	f.restart()
	assert.Equal(t, f.github.App().WebhookSecret, f.live.Load().WebhookSecret)
	assert.Equal(t, "https://other.example.com", f.live.Load().publicURL)
	kept, err := setup.Load(firstPath)
	require.NoError(t, err)
	assert.Equal(t, app.ID, kept.AppID, "following the advice keeps the first App's key")
}

func TestAServerThatFailsToStartIsRetriedByAReload(t *testing.T) {
	f := start(t, sandbox.Registration{NoWebhookSecret: true})
	f.broken.Store(true)
	status, body := f.register()
	assert.Equal(t, http.StatusInternalServerError, status)
	assert.Contains(t, body, "the database is down.")
	assert.FileExists(t, f.options.CredentialsPath, "the credentials are saved before anything else")
	f.broken.Store(false)
	_, body = f.visit(f.link, nil)
	assert.Contains(t, body, "Branchwise is live")
	f.assertLive(f.github.App())
}

func TestAWebhookSecretThatDidNotReachGitHubIsSentAtTheNextStart(t *testing.T) {
	f := start(t, sandbox.Registration{NoWebhookSecret: true})
	for range 2 { // The callback tries, and so does the page that it leads to.
		f.github.FailNext("PATCH /app/hook/config", sandbox.ServerError)
	}
	_, body := f.register()
	assert.Contains(t, body, "give the webhook a secret")
	f.restart()
	f.assertLive(f.github.App())
}

func TestCredentialsThatCouldNotBeSavedAreKeptForAReload(t *testing.T) {
	f := start(t, sandbox.Registration{})
	require.NoError(t, os.Mkdir(f.options.CredentialsPath, 0o700))
	action, manifest := f.submit(url.Values{"public_url": {"bot.example.com"}})
	response, err := http.PostForm(action, url.Values{"manifest": {manifest}, "name": {"Branchwise"}})
	require.NoError(t, err)
	response.Body.Close()
	assert.Equal(t, http.StatusInternalServerError, response.StatusCode)

	require.NoError(t, os.Remove(f.options.CredentialsPath))
	for range 2 { // The second finds the code spent, and the server restarted.
		_, body := f.visit(response.Request.URL.String(), nil)
		assert.Contains(t, body, "Branchwise is live")
		f.assertLive(f.github.App())
	}
}

func TestAReplyWithoutCredentialsIsNotSaved(t *testing.T) {
	for _, reply := range []string{"", "{}", "null", "<html>", `{"id":7}`, `{"id":7,"pem":"cut short"}`} {
		f := start(t, sandbox.Registration{})
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusCreated)
			_, _ = io.WriteString(w, reply)
		}))
		t.Cleanup(api.Close)
		f.options.Host.API = api.URL
		f.restart()
		status, body := f.register()
		assert.Equal(t, http.StatusBadGateway, status, reply)
		assert.Contains(t, body, "lacks the App&#39;s id or its private key", reply)
		assert.NoFileExists(t, f.options.CredentialsPath)
	}
}

func TestFilesOfTheReleasedVersionOpen(t *testing.T) {
	f := start(t, sandbox.Registration{})
	write := func(id int64, key string) {
		text, _ := json.Marshal(map[string]any{"app_id": id, "private_key": key, "webhook_secret": "s", "url": ""})
		require.NoError(t, os.WriteFile(f.options.CredentialsPath, text, 0o600))
		f.restart()
	}
	write(0, "") // as saved from an empty reply
	assert.Contains(t, f.terminal.String(), f.link)

	write(7, "key")
	want := ghapp.Credentials{AppID: 7, PrivateKey: []byte("key"), WebhookSecret: "s"}
	assert.Equal(t, want, f.live.Load().Credentials)
	for _, address := range []string{f.link, f.base + "/setup?key="} {
		status, _ := f.visit(address, nil)
		assert.Equal(t, http.StatusNotFound, status)
	}
}

func TestPublicURLInTheSettingsWinsAtTheNextStart(t *testing.T) {
	f := start(t, sandbox.Registration{})
	f.options.PublicURL = "https://old.example.com"
	f.restart()
	_, body := f.register()
	assert.Contains(t, body, "change or unset it")
	assert.Equal(t, "https://bot.example.com", f.live.Load().publicURL)
	f.restart()
	assert.Equal(t, "https://old.example.com", f.live.Load().publicURL)
}

func TestAnAddressThatWasCorrectedIsNotToBeUndone(t *testing.T) {
	f := start(t, sandbox.Registration{})
	f.register()
	f.options.PublicURL = "https://new.example.com"
	f.restart()
	_, body := f.visit(f.link, nil)
	assert.Contains(t, body, "https://new.example.com/api/github/webhooks")
	assert.NotContains(t, body, "bot.example.com")
	assert.NotContains(t, body, "unset")
}

func TestTheLinkWorksWithATrailingSlash(t *testing.T) {
	f := start(t, sandbox.Registration{})
	status, body := f.visit(strings.Replace(f.link, "/setup?", "/setup/?", 1), nil)
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, "Set up Branchwise")
	_, body = f.visit(f.base+"/setup/", nil)
	assert.Contains(t, body, "Open the whole link")
}

func TestATimeoutIsSaidInPlainWords(t *testing.T) {
	f := start(t, sandbox.Registration{})
	f.options.Timeout = 50 * time.Millisecond
	f.restart()
	f.github.SetLatency(time.Minute)
	_, body := f.register()
	assert.Contains(t, body, "GitHub did not answer in time")
	assert.NotContains(t, body, "deadline")
}

func TestNothingWorksWithoutTheLink(t *testing.T) {
	f := start(t, sandbox.Registration{})
	_, key, _ := strings.Cut(f.link, "key=")
	action, manifest := f.submit(url.Values{"public_url": {"bot.example.com"}})
	assert.NotContains(t, action+manifest, key, "GitHub is not told the key")
	_, state, _ := strings.Cut(action, "?state=")
	for _, path := range []string{
		"/setup", "/setup?key=", "/setup?key=" + key[1:], "/setup?key=" + state, "/setup/webhook-url",
		"/setup/callback?code=c", "/setup/callback?code=c&state=" + key, "/setup/callback?code=c&state=" + state + "AA",
	} {
		for _, form := range []url.Values{nil, {"public_url": {"bot.example.com"}}} {
			status, body := f.visit(f.base+path, form)
			assert.Contains(t, []int{http.StatusNotFound, http.StatusMethodNotAllowed}, status, path)
			assert.NotContains(t, body, "Branchwise")
		}
	}
	_, home := f.visit(f.base, nil)
	assert.NotContains(t, home, key)
	assert.Empty(t, f.github.Requests())

	status, body := f.visit(f.base+"/setup/callback?code=stale&state="+state, nil)
	assert.Equal(t, http.StatusBadGateway, status)
	assert.Contains(t, body, "GitHub answered 404")
	_, err := setup.Load(f.options.CredentialsPath)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestThereIsNoPageIfCredentialsCouldNotBeSaved(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := setup.Start(t.Context(), setup.Options{CredentialsPath: filepath.Join(file, "app.json")})
	assert.ErrorContains(t, err, "cannot be saved")
}

func TestEveryPermissionIsExplained(t *testing.T) {
	explained := map[string]string{}
	for _, p := range setup.Permissions() {
		explained[p.Name] = p.Level
	}
	assert.Equal(t, setup.DefaultManifest().Permissions, explained)
}
