package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Merge squashes a pull request into its base as someone. The head branch stays.
func (i *Issue) Merge(login string) {
	i.as(login, func(by *account) {
		r := i.repo
		base, _ := r.git.Branch(i.pull.base)
		r.moveBranch(i.pull.base,
			r.commit(base, fmt.Sprintf("%s (#%d)", i.title, i.Number), i.author.login, i.files()), by)
		i.pull.mergedAt = r.gh.now()
		i.close(by, "")
	})
}

// Files gives what a pull request writes, from path to content.
func (i *Issue) Files() map[string]string { return read(i.repo.gh, i.files) }

func (i *Issue) files() map[string]string {
	base, _ := i.repo.git.Branch(i.pull.base)
	_, files := i.repo.ahead(base, i.headSHA())
	return files
}

func (i *Issue) pullJSON() object {
	r := i.repo
	side := func(branch string) object {
		sha, _ := r.git.Branch(branch)
		return object{"ref": branch, "sha": sha, "label": r.owner.login + ":" + branch, "repo": r.json()}
	}
	pull := i.json()
	delete(pull, "pull_request")
	delete(pull, "repository_url")
	pull["url"] = fmt.Sprintf("%s/pulls/%d", r.apiURL(), i.Number)
	pull["head"], pull["base"], pull["merged_at"] = side(i.pull.head), side(i.pull.base), timeOrNull(i.pull.mergedAt)
	head := pull["head"].(object)
	if head["sha"] = i.headSHA(); i.pull.fork {
		head["label"] = i.author.login + ":" + i.pull.head
		head["repo"] = object{"id": i.author.id, "full_name": i.author.login + "/" + r.name, "fork": true}
	}
	return pull
}

func (g *GitHub) listPulls(c *call) *reply {
	query := c.URL.Query()
	// GitHub ignores a head that lacks the owner.
	owner, head, filtersHead := strings.Cut(query.Get("head"), ":")
	pulls := c.repo.issuesWhere(func(i *Issue) bool {
		return i.pull != nil && c.wantsState(i) && (!query.Has("base") || query.Get("base") == i.pull.base) &&
			(!filtersHead || (strings.EqualFold(owner, c.repo.owner.login) && head == i.pull.head))
	})
	if query.Get("direction") != "asc" {
		slices.Reverse(pulls)
	}
	return paged(c, pulls, (*Issue).pullJSON)
}

func (g *GitHub) createPull(c *call) *reply {
	var input struct{ Title, Body, Head, Base string }
	if refusal := cmp.Or(c.decode(&input), checkText("PullRequest", input.Title, input.Body)); refusal != nil {
		return refusal
	}
	r := c.repo
	p := &pull{head: strings.TrimPrefix(input.Head, r.owner.login+":"), base: input.Base}
	base, baseExists := r.git.Branch(p.base)
	head, headExists := r.git.Branch(p.head)
	switch {
	case !baseExists:
		return invalid("PullRequest", "base", "invalid")
	case !headExists:
		return invalid("PullRequest", "head", "invalid")
	case r.hasOpenPull(p.head, p.base):
		return invalid("PullRequest", "",
			fmt.Sprintf("A pull request already exists for %s:%s.", r.owner.login, p.head))
	case r.git.Distance(base, head).Ahead == 0:
		return invalid("PullRequest", "", fmt.Sprintf("No commits between %s and %s", p.base, p.head))
	}
	g.countContent(c)
	return created(r.open(g.author(c), input.Title, input.Body, p).pullJSON())
}

func (g *GitHub) getPull(_ *call, i *Issue) *reply {
	if i.pull == nil {
		return notFound()
	}
	pull := i.pullJSON()
	pull["merged"] = !i.pull.mergedAt.IsZero()
	return ok(pull)
}

func (g *GitHub) updatePull(c *call, i *Issue) *reply {
	if i.pull == nil {
		return notFound()
	}
	input := struct{ Base string }{i.pull.base}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	if _, exists := c.repo.git.Branch(input.Base); !exists {
		return invalid("PullRequest", "base", "invalid")
	}
	if input.Base != i.pull.base && i.pull.inStack {
		return invalid("PullRequest", "base", "Cannot change the base of a pull request that is part of a stack.")
	}
	if input.Base != i.pull.base && !i.pull.fork && c.repo.hasOpenPull(i.pull.head, input.Base) {
		return invalid("PullRequest", "base", "A pull request already exists for that base and head.")
	}
	if answer := g.updateIssue(c, i); !answer.succeeded() {
		return answer
	}
	i.setBase(g.author(c), input.Base)
	return g.getPull(c, i)
}
