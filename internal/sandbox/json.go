package sandbox

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"time"
)

// This file gives each thing the shape that it has in GitHub's answers and payloads.

func nodeID(kind string, id int64) string {
	return kind + "_" + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%012d", id))
}

func timeOrNull(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Truncate(time.Second)
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (g *GitHub) accountJSON(a *account) object {
	login := url.PathEscape(a.login)
	return object{
		"login": a.login, "id": a.id, "node_id": nodeID("U", a.id), "type": a.kind(), "site_admin": false,
		"url": g.Host().API + "/users/" + login, "html_url": g.Host().Web + "/" + login,
	}
}

func (g *GitHub) appJSON() object {
	return object{
		"id": g.app.ID, "slug": g.app.Slug, "node_id": nodeID("A", g.app.ID),
		"name":  g.app.Name,
		"owner": g.accountJSON(g.account(g.app.Owner)), "html_url": g.Host().Web + "/apps/" + g.app.Slug,
		"permissions": g.app.Permissions, "events": g.app.Events, "installations_count": len(g.installations),
	}
}

func (i *Installation) json() object {
	g := i.gh
	var suspendedBy any
	if i.suspended() {
		suspendedBy = g.accountJSON(g.account(admin))
	}
	return object{
		"id": i.ID, "app_id": g.app.ID, "app_slug": g.app.Slug,
		"account": g.accountJSON(i.account), "target_id": i.account.id, "target_type": i.account.kind(),
		"repository_selection": i.selection(), "permissions": i.permissions, "events": g.app.Events,
		"html_url":   fmt.Sprintf("%s/organizations/%s/settings/installations/%d", g.Host().Web, i.account.login, i.ID),
		"created_at": i.createdAt, "updated_at": i.createdAt, "suspended_at": timeOrNull(i.suspendedAt),
		"suspended_by": suspendedBy,
	}
}

func (r *Repo) apiURL() string { return r.gh.Host().API + "/repos/" + r.fullName() }
func (r *Repo) webURL() string { return r.gh.Host().Web + "/" + r.fullName() }

// briefJSON is all that installation events say about a repository.
func (r *Repo) briefJSON() object {
	return object{
		"id": r.ID, "node_id": nodeID("R", r.ID), "name": r.name, "full_name": r.fullName(), "private": r.private,
	}
}

func (r *Repo) json() object {
	return object{
		"id": r.ID, "node_id": nodeID("R", r.ID), "name": r.name, "full_name": r.fullName(),
		"owner":   r.gh.accountJSON(r.owner),
		"private": r.private, "visibility": map[bool]string{true: "private", false: "public"}[r.private],
		"fork": r.fork, "archived": r.archived, "disabled": false, "is_template": false, "has_issues": !r.issuesOff,
		"default_branch": r.git.DefaultBranch(), "size": map[bool]int{true: 0, false: 1024}[r.git.Empty()],
		"description": nil, "open_issues_count": r.openIssues(),
		"url": r.apiURL(), "html_url": r.webURL(),
		"created_at": timeOrNull(r.createdAt), "updated_at": timeOrNull(r.createdAt),
		"pushed_at": timeOrNull(r.pushedAt),
	}
}

// openIssues counts pull requests too.
func (r *Repo) openIssues() (count int) {
	for _, i := range r.issues {
		if i.isHere() && i.isOpen() {
			count++
		}
	}
	return count
}

// association misleads as GitHub's does: a maintainer whose membership is private is a CONTRIBUTOR,
// or NONE before their first commit, and a MEMBER may have no write access.
func (r *Repo) association(a *account) string {
	if r.newcomers[a] {
		return "NONE"
	}
	switch r.roleOf(a).legacy() {
	case None:
		return "NONE"
	case Read:
		return "MEMBER"
	}
	return "CONTRIBUTOR"
}

func (i *Issue) apiURL() string { return fmt.Sprintf("%s/issues/%d", i.repo.apiURL(), i.Number) }

func (i *Issue) webURL() string {
	if i.pull != nil {
		return fmt.Sprintf("%s/pull/%d", i.repo.webURL(), i.Number)
	}
	return fmt.Sprintf("%s/issues/%d", i.repo.webURL(), i.Number)
}

func (i *Issue) state() string {
	if i.isOpen() {
		return "open"
	}
	return "closed"
}

func (i *Issue) json() object {
	issue := object{
		"id": i.id, "node_id": nodeID("I", i.id), "number": i.Number, "title": i.title, "body": textOrNull(i.body),
		"user": i.repo.gh.accountJSON(i.author), "author_association": i.repo.association(i.author),
		"state": i.state(), "state_reason": textOrNull(i.stateReason), "locked": i.locked, "comments": len(i.comments),
		"labels": []object{}, "assignees": []object{}, "milestone": nil,
		"url": i.apiURL(), "html_url": i.webURL(), "repository_url": i.repo.apiURL(),
		"comments_url": i.apiURL() + "/comments",
		"created_at":   i.createdAt, "updated_at": i.updatedAt, "closed_at": timeOrNull(i.closedAt),
	}
	if i.pull != nil {
		issue["pull_request"] = object{
			"url": fmt.Sprintf("%s/pulls/%d", i.repo.apiURL(), i.Number), "html_url": i.webURL(),
			"merged_at": timeOrNull(i.pull.mergedAt),
		}
	}
	return issue
}

func (c *comment) json() object {
	r := c.issue.repo
	return object{
		"id": c.id, "node_id": nodeID("IC", c.id), "body": c.body,
		"user": r.gh.accountJSON(c.author), "author_association": r.association(c.author),
		"url":       fmt.Sprintf("%s/issues/comments/%d", r.apiURL(), c.id),
		"html_url":  fmt.Sprintf("%s#issuecomment-%d", c.issue.webURL(), c.id),
		"issue_url": c.issue.apiURL(), "created_at": c.createdAt, "updated_at": c.createdAt,
	}
}
