package sandbox

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// A token belongs to an installation, to a user, or to a workflow run in one repository.
type token struct {
	installation *Installation
	user         *account
	only         []*Repo // nil: every repository of the installation
	permissions  Permissions
	validFrom    time.Time
	expiresAt    time.Time // zero: never
}

// UserToken returns a personal token that sees what login can see.
func (g *GitHub) UserToken(login string) string {
	secret := "ghp_" + rand.Text()
	g.locked(func() { g.tokens[secret] = &token{user: g.account(login)} })
	return secret
}

// ActionsToken returns the GITHUB_TOKEN of a workflow run in the repository.
func (r *Repo) ActionsToken() string {
	return r.TokenWith(Permissions{"metadata": "read", "contents": "read"})
}

// TokenWith returns a token for this repository alone, with just these permissions.
func (r *Repo) TokenWith(permissions Permissions) string {
	secret := longToken(15368)
	r.gh.locked(func() {
		r.gh.tokens[secret] = &token{only: []*Repo{r}, permissions: permissions}
	})
	return secret
}

// RevokeToken makes a token answer 401.
func (g *GitHub) RevokeToken(secret string) { g.locked(func() { delete(g.tokens, secret) }) }

// longToken has the shape of ghs_APPID_JWT: about 520 characters, with dots, dashes and underscores.
func longToken(appID int64) string {
	return fmt.Sprintf("ghs_%d_%s.%s.%s", appID, rand.Text(), strings.Repeat(rand.Text()+"-_", 14),
		strings.Repeat(rand.Text(), 3))
}

// authenticate sets who is calling, or refuses the credentials.
func (g *GitHub) authenticate(c *call) *reply {
	header := c.Header.Get("Authorization")
	if header == "" {
		return nil
	}
	scheme, secret, _ := strings.Cut(header, " ")
	bearer := strings.EqualFold(scheme, "bearer")
	if bearer && strings.HasPrefix(secret, "eyJ") {
		if problem := g.checkJWT(secret); problem != "" {
			return failure(http.StatusUnauthorized, problem)
		}
		c.asApp = true
		return nil
	}
	t, now := g.tokens[secret], time.Now()
	switch {
	case t == nil, !bearer && !strings.EqualFold(scheme, "token"),
		now.Before(t.validFrom), !t.expiresAt.IsZero() && now.After(t.expiresAt),
		t.installation != nil && t.installation.deleted:
		return badCredentials()
	case t.installation != nil && t.installation.suspended():
		return installationSuspended()
	}
	c.token = t
	return nil
}

func (g *GitHub) checkJWT(signed string) (problem string) {
	claims := jwt.MapClaims{}
	parser := jwt.NewParser(jwt.WithValidMethods([]string{"RS256"}), jwt.WithoutClaimsValidation(),
		jwt.WithJSONNumber())
	key := func(*jwt.Token) (any, error) { return g.app.publicKey, nil }
	if _, err := parser.ParseWithClaims(signed, claims, key); err != nil {
		return "A JSON web token could not be decoded"
	}
	now := time.Now().Add(g.skew).Unix()
	issuer := fmt.Sprint(claims["iss"])
	issuedAt, issuedErr := strconv.ParseInt(fmt.Sprint(claims["iat"]), 10, 64)
	expiresAt, expiresErr := strconv.ParseInt(fmt.Sprint(claims["exp"]), 10, 64)
	switch {
	case issuer != strconv.FormatInt(g.app.ID, 10):
		return "A JSON web token could not be decoded"
	case issuedErr != nil || issuedAt > now:
		return "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued"
	case expiresErr != nil || expiresAt <= now:
		return "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the " +
			"assertion expires"
	case expiresAt > now+600:
		return "'Expiration time' claim ('exp') is too far in the future"
	}
	return ""
}

// covers reports whether the token was granted the repository, as opposed to seeing it because it is public.
func (t *token) covers(r *Repo) bool {
	switch {
	case t == nil:
		return false
	case t.user != nil:
		return r.roleOf(t.user) != None
	case t.only != nil && !slices.Contains(t.only, r):
		return false
	}
	return t.installation == nil || r.installation() == t.installation
}

func (t *token) sees(r *Repo) bool { return r != nil && !r.deleted && (!r.private || t.covers(r)) }

func (t *token) may(r *Repo, permission, level string) bool {
	switch {
	case level == "read" && !r.private:
		return true
	case !t.covers(r):
		return false
	case t.user != nil:
		return level == "read" || r.roleOf(t.user).legacy() != Read
	}
	return t.permissions.allow(permission, level)
}

func (g *GitHub) createToken(c *call) *reply {
	installation := g.installationByID(c.id("id"))
	if installation == nil {
		return notFound()
	}
	if installation.suspended() {
		return installationSuspended()
	}
	t := &token{
		installation: installation,
		permissions:  installation.permissions,
		validFrom:    time.Now().Add(g.faults.newTokenDelay),
		expiresAt:    time.Now().Add(time.Hour),
	}
	secret := longToken(g.app.ID)
	g.tokens[secret] = t
	return created(object{
		"token":                secret,
		"expires_at":           t.expiresAt.UTC().Truncate(time.Second),
		"permissions":          t.permissions,
		"repository_selection": installation.selection(),
	})
}
