package sandbox

import "strings"

// An account comes into being when it is first named. One that owns a repository is an organisation.
type account struct {
	id           int64
	login        string
	repos        []*Repo
	installation *Installation
}

// admin is who installs the App and changes repositories' settings.
const admin = "octocat"

func (g *GitHub) account(login string) *account {
	key := strings.ToLower(login)
	if g.accounts[key] == nil {
		g.accounts[key] = &account{id: g.nextID(), login: login}
	}
	return g.accounts[key]
}

func (a *account) isBot() bool { return strings.HasSuffix(a.login, botSuffix) }

func (a *account) kind() string {
	switch {
	case a.isBot():
		return "Bot"
	case len(a.repos) > 0:
		return "Organization"
	}
	return "User"
}

// author is whom a call's writes are put down to.
func (g *GitHub) author(c *call) *account {
	if c.token.user != nil {
		return c.token.user
	}
	return g.account(g.app.Login())
}

// RenameAccount gives an owner a new login. Its repositories' old names redirect.
func (g *GitHub) RenameAccount(from, to string) {
	g.locked(func() {
		a := g.account(from)
		delete(g.accounts, strings.ToLower(from))
		a.login, g.accounts[strings.ToLower(to)] = to, a
		for _, r := range a.repos {
			r.register()
		}
		g.emit(a.installation, nil, "installation_target", "renamed", g.account(admin), object{
			"account": g.accountJSON(a), "target_type": a.kind(), "changes": object{"login": object{"from": from}},
		})
	})
}

// A Role is someone's access to a repository.
type Role string

// GitHub's roles. Any other value is a custom role, based on Write.
const (
	None     Role = "none"
	Read     Role = "read"
	Triage   Role = "triage"
	Write    Role = "write"
	Maintain Role = "maintain"
	Admin    Role = "admin"
)

// legacy is the role as the API's permission field reports it.
func (r Role) legacy() Role {
	switch r {
	case None, Read, Admin:
		return r
	case Triage:
		return Read
	}
	return Write
}
