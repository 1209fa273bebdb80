package setup

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/github/ghhost"
)

var (
	cloud, _      = ghhost.Resolve(ghhost.Host{})
	onPremises, _ = ghhost.Resolve(ghhost.Host{Web: "https://github.example.com"})
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for want, typed := range map[string][]string{
		"https://bw.example.com": {
			"bw.example.com", " HTTPS://BW.example.com./ ", "bw.example.com/setup/", "bw.example.com/setup?key=ABC",
			"bw.example.com/api/github/webhooks", "bw.example.com/healthz",
		},
		"http://bw.example.com:8080/bot": {"http://bw.example.com:8080/bot/", "http://bw.example.com:8080/bot/setup"},
		"https://xn--bcher-kva.example":  {"bücher.example"},
		"https://[2001:db8::1]":          {"[2001:db8::1]"},
	} {
		for _, address := range typed {
			got, err := ParsePublicURL(cloud, address)
			assert.NoError(t, err)
			assert.Equal(t, want, got, address)
		}
	}
	for _, address := range []string{
		"", "https://bw.example,com", "me@example.com", "ftp://example.com", "https://", "https://example.com?a=b",
		"https://https://example.com", "https:/example.com", "bw..example.com", "bw.example.com:99999", "1.2.3",
		"example.com/a b", "example.com/,", "*.example.com", "https://github.com/acme",
	} {
		for _, host := range []ghhost.Host{cloud, onPremises} {
			_, err := WebhookURL(host, address)
			assert.Error(t, err, address)
		}
	}
}

func TestOnlyAnEnterpriseServerReachesPrivateAddresses(t *testing.T) {
	private := []string{"http://localhost:3000", "127.0.0.1", "10.1.2.3:3000", "http://[::1]", "bot", "BOT.LOCAL"}
	for _, address := range private {
		_, err := WebhookURL(cloud, address)
		assert.ErrorContains(t, err, "not a public address", address)
		_, err = WebhookURL(onPremises, address)
		assert.NoError(t, err, address)
	}
}

func TestAnAddressComesBackFromItsWebhookURL(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"https://", "bw", ".example", "/", "/setup", ":8", "?", "@", " ", "é", "%2F"})
	rapid.Check(t, func(t *rapid.T) {
		typed := "bw.example" + strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), "")
		if address, err := ParsePublicURL(cloud, typed); err == nil {
			hook, _ := WebhookURL(cloud, typed)
			again, err := ParsePublicURL(cloud, hook)
			require.NoError(t, err)
			require.Equal(t, address, again)
		}
	})
}

func TestOrganisationsAsPeoplePasteThem(t *testing.T) {
	for _, typed := range []string{
		"acme", " @acme ", "https://github.com/acme", "GitHub.com/acme/", "http://www.github.com/acme/widgets/pulls",
		"https://github.com/acme?tab=repositories", "https://github.example.com/orgs/acme/people",
		"https://github.com/organizations/acme/settings/profile",
	} {
		name, err := parseOrganization(onPremises, typed)
		assert.NoError(t, err)
		assert.Equal(t, "acme", name, typed)
	}
	for _, typed := range []string{"Acme Inc", "@", "github.com/", "github.com/orgs", "github.com/settings/apps"} {
		_, err := parseOrganization(cloud, typed)
		assert.ErrorContains(t, err, "not an organisation's name", typed)
	}
	_, err := parseOrganization(cloud, "https://github.example.com/acme")
	assert.ErrorContains(t, err, "GITHUB_SERVER_URL=https://github.example.com")
}

func TestAStateExpires(t *testing.T) {
	s, now := newSecret(), time.Now()
	state := s.state("https://bw.example.com", now)
	address, ok := s.readState(state, now.Add(time.Hour))
	assert.True(t, ok)
	assert.Equal(t, "https://bw.example.com", address)
	_, ok = s.readState(state, now.Add(stateLifetime))
	assert.False(t, ok)
}
