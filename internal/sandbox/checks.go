package sandbox

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// A CheckRun is one that the App has written. The stand-in takes only completed ones.
type CheckRun struct {
	ID         int64  `json:"-"`
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	ExternalID string `json:"external_id"`
	Conclusion string `json:"conclusion"`
	Output     struct{ Title, Summary string }
	Actions    []CheckAction
}

// A CheckAction is a button on a run.
type CheckAction struct{ Label, Description, Identifier string }

// Buttons lists the identifiers of the run's buttons.
func (run CheckRun) Buttons() []string {
	return each(run.Actions, func(a CheckAction) string { return a.Identifier })
}

// CheckOn is the run that shows on a commit: the newest. It is the zero value if there is none.
func (r *Repo) CheckOn(sha string) CheckRun {
	return read(r.gh, func() CheckRun { return r.checks[sha] })
}

// Check is the run that shows on a pull request. It belongs to the head commit, whatever the base.
func (i *Issue) Check() CheckRun {
	return read(i.repo.gh, func() CheckRun { return i.repo.checks[i.headSHA()] })
}

// Press presses a button of a run, which may be out of date. It fails if the run has no such button.
func (r *Repo) Press(login string, run CheckRun, button string) error {
	if !slices.Contains(run.Buttons(), button) {
		return fmt.Errorf("the run has no button %q", button)
	}
	r.gh.locked(func() {
		r.emit("check_run", "requested_action", r.gh.account(login),
			object{"check_run": run.json(), "requested_action": object{"identifier": button}})
	})
	return nil
}

// Rerun asks for one run again, from the Checks tab.
func (r *Repo) Rerun(login string, run CheckRun) {
	r.gh.locked(func() { r.emit("check_run", "rerequested", r.gh.account(login), object{"check_run": run.json()}) })
}

// RerunAll asks for all of the App's runs on a commit again.
func (r *Repo) RerunAll(login, sha string) {
	r.gh.locked(func() {
		r.emit("check_suite", "rerequested", r.gh.account(login), object{"check_suite": object{"head_sha": sha}})
	})
}

// Enqueue adds a pull request to its base's merge queue, and returns the commit that the queue wants checked.
func (i *Issue) Enqueue(login string) (sha string) {
	i.as(login, func(by *account) {
		r := i.repo
		base, _ := r.git.Branch(i.pull.base)
		sha = r.commit(base, fmt.Sprintf("%s (#%d)", i.title, i.Number), i.author.login, i.files())
		ref := fmt.Sprintf("refs/heads/gh-readonly-queue/%s/pr-%d-%s", i.pull.base, i.Number, base)
		r.emit("merge_group", "checks_requested", by, object{"merge_group": object{
			"head_sha": sha, "head_ref": ref, "base_sha": base, "base_ref": "refs/heads/" + i.pull.base,
		}})
	})
	return sha
}

// json lists no pull requests, as for a fork's head.
func (run CheckRun) json() object {
	return object{
		"id": run.ID, "name": run.Name, "head_sha": run.HeadSHA, "external_id": run.ExternalID,
		"status": "completed", "conclusion": run.Conclusion, "pull_requests": []object{},
		"output": object{"title": run.Output.Title, "summary": run.Output.Summary},
	}
}

func (g *GitHub) createCheckRun(c *call) *reply {
	var run CheckRun
	if refusal := c.decode(&run); refusal != nil {
		return refusal
	}
	fits := func(text string, limit int) bool { return text != "" && utf8.RuneCountInString(text) <= limit }
	conclusions := []string{"action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"}
	switch {
	case c.installation() == nil:
		return notAccessible()
	case c.repo.git.Lookup(run.HeadSHA) == nil:
		return unprocessable("No commit found for SHA: " + run.HeadSHA)
	case run.Name == "" || !slices.Contains(conclusions, run.Conclusion):
		return invalid("CheckRun", "conclusion", "invalid")
	case run.Output.Title == "" || !fits(run.Output.Summary, 65535):
		return invalid("CheckRun", "output", "invalid")
	case len(run.Actions) > 3 || slices.ContainsFunc(run.Actions, func(a CheckAction) bool {
		return !fits(a.Label, 20) || !fits(a.Description, 40) || !fits(a.Identifier, 20)
	}):
		return invalid("CheckRun", "actions", "invalid")
	}
	run.ID = g.nextID()
	c.repo.checks[run.HeadSHA] = run
	c.repo.emit("check_run", "completed", g.author(c), object{"check_run": run.json()})
	return created(run.json())
}

func (g *GitHub) setSuitePreferences(c *call) *reply {
	var input struct {
		Checks []struct {
			AppID   int64 `json:"app_id"`
			Setting bool  `json:"setting"`
		} `json:"auto_trigger_checks"`
	}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	} else if g.faults.quirks[SuitesNeedAdmin] {
		return notAccessible()
	}
	for _, check := range input.Checks {
		if check.AppID == g.app.ID {
			c.repo.suitesOff = !check.Setting
		}
	}
	return ok(object{"preferences": input, "repository": c.repo.json()})
}
