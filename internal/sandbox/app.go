package sandbox

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise"
)

// Permissions map a permission's name to "read" or "write".
type Permissions map[string]string

// PublishPermissions are the optional ones with which the App can open pull requests.
var PublishPermissions = Permissions{"contents": "write", "pull_requests": "write"}

func (p Permissions) allow(name, level string) bool { return p[name] == level || p[name] == "write" }

// App is the one GitHub App that the stand-in knows.
type App struct {
	ID            int64
	Slug          string
	Name          string
	Owner         string
	PrivateKey    []byte // PEM
	WebhookSecret string
	WebhookURL    string // as registered from a manifest
	Permissions   Permissions
	Events        []string

	publicKey *rsa.PublicKey
}

// Login is the name under which the App writes.
func (a App) Login() string { return a.Slug + botSuffix }

const botSuffix = "[bot]"

// App returns the App's registration and credentials.
func (g *GitHub) App() App { return read(g, func() App { return g.app }) }

// RequestPermissions changes what the App asks for; an empty level drops a permission.
// An existing installation keeps the old set until its AcceptPermissions.
func (g *GitHub) RequestPermissions(changes Permissions) {
	g.locked(func() { g.app.Permissions = g.app.Permissions.with(changes) })
}

// Subscribe replaces the events that the App subscribes to.
func (g *GitHub) Subscribe(events ...string) {
	g.locked(func() { g.app.Events = slices.Clone(events) })
}

func (p Permissions) with(changes Permissions) Permissions {
	merged := maps.Clone(p)
	maps.Copy(merged, changes)
	maps.DeleteFunc(merged, func(_, level string) bool { return level == "" })
	return merged
}

// Making a key is slow, so the stand-ins of one process share it.
var appKey = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })

type manifest struct {
	Name        string      `json:"name"`
	URL         string      `json:"url"`
	RedirectURL string      `json:"redirect_url"`
	Events      []string    `json:"default_events" yaml:"default_events"`
	Permissions Permissions `json:"default_permissions" yaml:"default_permissions"`
	Hook        *struct {
		URL string `json:"url"`
	} `json:"hook_attributes"`
}

func defaultApp(extra Permissions) App {
	var m manifest
	if err := yaml.Unmarshal(branchwise.Manifest, &m); err != nil {
		panic(err)
	}
	m.Permissions = m.Permissions.with(extra)
	return newApp(1, "octocat", m)
}

func newApp(id int64, owner string, m manifest) App {
	key := appKey()
	app := App{
		ID:            id,
		Slug:          strings.ToLower(strings.Join(strings.Fields(m.Name), "-")),
		Name:          m.Name,
		Owner:         owner,
		PrivateKey:    pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		WebhookSecret: rand.Text(),
		Permissions:   m.Permissions,
		Events:        m.Events,
		publicKey:     &key.PublicKey,
	}
	if m.Hook != nil {
		app.WebhookURL = m.Hook.URL
	}
	return app
}

// must is for steps that only a mistake in this package can make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
