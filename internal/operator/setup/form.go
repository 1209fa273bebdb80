package setup

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/webhook"
)

// A field is one answer on the form.
type field struct {
	Typed   string
	Value   string // what it means
	Problem error
}

// form is what the operator filled in.
type form struct {
	Organization, PublicURL field
	WriteAccess             bool
}

// readForm checks every field, so that all mistakes can be shown at once.
func readForm(host ghhost.Host, values url.Values) form {
	read := func(name string, parse func(ghhost.Host, string) (string, error)) field {
		value, err := parse(host, values.Get(name))
		return field{values.Get(name), value, err}
	}
	return form{
		Organization: read("organization", parseOrganization),
		PublicURL:    read("public_url", ParsePublicURL),
		WriteAccess:  values.Get("write_access") != "",
	}
}

// HasProblems reports whether any field is wrong.
func (f form) HasProblems() bool { return f.Organization.Problem != nil || f.PublicURL.Problem != nil }

// parseAddress takes a web address with or without its scheme.
func parseAddress(typed string) (*url.URL, bool) {
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	return u, err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.User == nil && u.Hostname() != ""
}

// isGitHub reports whether an address is on our GitHub or on github.com.
func isGitHub(host ghhost.Host, u *url.URL) bool {
	name := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	ours, ok := parseAddress(host.Web)
	return name == "github.com" || ok && strings.EqualFold(name, ours.Host)
}

var organizationName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,38}$`)

// parseOrganization takes a name, or the address of any page of the organisation. Nothing means a personal account.
func parseOrganization(host ghhost.Host, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	name := strings.Trim(typed, "@/")
	if u, ok := parseAddress(typed); ok && isGitHub(host, u) {
		parts := strings.Split(strings.Trim(u.Path, "/"), "/")
		if parts[0] == "orgs" || parts[0] == "organizations" {
			parts = append(parts[1:], "")
		}
		if name = parts[0]; slices.Contains([]string{"settings", "enterprises", "apps", "users"}, name) {
			name = ""
		}
	} else if ok && strings.Contains(u.Host, ".") && len(u.Path) > 1 {
		return "", fmt.Errorf("%s is not on %s: for another GitHub, start the server with GITHUB_SERVER_URL=%s://%s",
			typed, host.Web, u.Scheme, u.Host)
	}
	if typed != "" && !organizationName.MatchString(name) {
		return "", fmt.Errorf("%q is not an organisation's name: write it as it stands in %s/NAME", typed, host.Web)
	}
	return name, nil
}

var (
	hostName  = regexp.MustCompile(`^(\w([\w-]*\w)?\.)*[a-z]([\w-]*\w)?$`)
	plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)
	// ourPages are what may follow the server's address when it is copied from a browser or from GitHub.
	ourPages = regexp.MustCompile(`(?i)(/setup|/setup/callback|/healthz|/readyz|` + webhook.Path + `)$`)
)

// ErrNotPublic marks an address that is well-formed, and that GitHub plainly cannot reach.
var ErrNotPublic = errors.New("not a public address")

// ParsePublicURL gives the server's address with no trailing slash. With ErrNotPublic it gives the address too.
func ParsePublicURL(host ghhost.Host, typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", errors.New("GitHub needs an address at which to reach this server")
	}
	malformed := fmt.Errorf("%q is not a web address: write it like https://branchwise.example.com", typed)
	u, ok := parseAddress(typed)
	if !ok {
		return "", malformed
	}
	path := strings.TrimRight(u.Path, "/")
	prefix := ourPages.ReplaceAllString(path, "")
	name, nameErr := idna.ToASCII(strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")))
	port, portErr := strconv.ParseUint(u.Port(), 10, 16)
	switch {
	case nameErr != nil, net.ParseIP(name) == nil && !hostName.MatchString(name),
		strings.HasSuffix(u.Host, ":"), u.Port() != "" && (portErr != nil || port == 0),
		!plainPath.MatchString(prefix), prefix == path && u.RawQuery+u.Fragment != "":
		return "", malformed
	case isGitHub(host, u):
		return "", fmt.Errorf("%s is GitHub's address: give this server's", u.Host)
	}
	address := u.Scheme + "://" + strings.TrimSuffix(net.JoinHostPort(name, u.Port()), ":") + prefix
	if !canReach(host, name) {
		return address, fmt.Errorf("GitHub cannot reach %s, which is %w", u.Host, ErrNotPublic)
	}
	return address, nil
}

// WebhookURL is where GitHub must deliver to reach a server at publicURL.
func WebhookURL(host ghhost.Host, publicURL string) (string, error) {
	address, err := ParsePublicURL(host, publicURL)
	if err != nil {
		return "", err
	}
	return address + webhook.Path, nil
}

func canReach(host ghhost.Host, name string) bool {
	if onPremises := strings.HasSuffix(host.API, "/api/v3"); onPremises {
		return true // an Enterprise Server may share a network with us
	}
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	dot := strings.LastIndex(name, ".")
	return dot > 0 && !slices.Contains([]string{".localhost", ".local", ".internal"}, name[dot:])
}
