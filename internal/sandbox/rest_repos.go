package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (g *GitHub) listInstallationRepos(c *call) *reply {
	if c.token == nil {
		return needsAuth()
	}
	if c.token.user != nil {
		return failure(http.StatusForbidden, "You must authenticate with an installation access token in order to "+
			"list repositories for an installation.")
	}
	repos, selection := c.token.only, "selected"
	if repos == nil {
		repos, selection = c.installation().repos(), c.installation().selection()
	}
	answer := paged(c, repos, (*Repo).json)
	answer.body = object{"total_count": len(repos), "repository_selection": selection, "repositories": answer.body}
	return answer
}

func (g *GitHub) getRepo(c *call) *reply {
	repository := c.repo.json()
	if c.repo.template != nil {
		repository["template_repository"] = c.repo.template.json()
	}
	return ok(repository)
}

func (g *GitHub) getPermission(c *call) *reply {
	if !c.token.covers(c.repo) {
		return notAccessible()
	}
	user := g.accounts[strings.ToLower(c.PathValue("user"))]
	if user == nil {
		return failure(http.StatusNotFound, c.PathValue("user")+" is not a user")
	}
	role := c.repo.roleOf(user)
	if role == None && !c.repo.private && !user.isBot() {
		role = Read
	}
	return ok(object{"permission": role.legacy(), "role_name": role, "user": g.accountJSON(user)})
}

func (g *GitHub) listCollaborators(c *call) *reply {
	if !c.token.covers(c.repo) {
		return notAccessible()
	}
	people := slices.SortedFunc(maps.Keys(c.repo.roles), func(a, b *account) int { return cmp.Compare(a.id, b.id) })
	people = slices.DeleteFunc(people, func(a *account) bool { return c.repo.roleOf(a) == None })
	return paged(c, people, func(a *account) object {
		person, role := g.accountJSON(a), c.repo.roleOf(a)
		person["role_name"] = role
		person["permissions"] = object{"pull": true, "push": role.legacy() != Read, "admin": role == Admin}
		return person
	})
}
