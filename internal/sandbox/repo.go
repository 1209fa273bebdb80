package sandbox

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// A Repo is a repository on the stand-in.
type Repo struct {
	ID int64

	gh         *GitHub
	git        *gitdata.Repo
	written    written
	owner      *account
	name       string
	template   *Repo
	private    bool
	fork       bool
	archived   bool
	issuesOff  bool
	deleted    bool
	createdAt  time.Time
	pushedAt   time.Time
	roles      map[*account]Role
	newcomers  map[*account]bool
	issues     map[int]*Issue // pull requests too, which share the numbers
	lastNumber int
	checks     map[string]CheckRun // the newest on each commit
	suitesOff  bool
}

// A RepoOption sets how a repository starts out.
type RepoOption func(*Repo)

// Without options, a repository is public, no fork, not archived, and takes issues.
var (
	Private   RepoOption = func(r *Repo) { r.private = true }
	Fork      RepoOption = func(r *Repo) { r.fork = true }
	Archived  RepoOption = func(r *Repo) { r.archived = true }
	IssuesOff RepoOption = func(r *Repo) { r.issuesOff = true }
)

// FromTemplate makes a repository one that was just created from a template.
func FromTemplate(template *Repo) RepoOption {
	return func(r *Repo) { r.template, r.createdAt = template, r.gh.Now() }
}

// CreatedNow makes a repository younger than its history, as an import is.
func CreatedNow(r *Repo) { r.createdAt = r.gh.Now() }

// PushedAt overrides the time of the last push, which is otherwise the history's.
func PushedAt(at time.Time) RepoOption { return func(r *Repo) { r.pushedAt = at } }

// AddRepo creates owner/name with a history. Many repositories can share one: writes to each stay its own.
func (g *GitHub) AddRepo(fullName string, git *gitdata.Repo, options ...RepoOption) *Repo {
	owner, name, _ := strings.Cut(fullName, "/")
	r := &Repo{
		gh: g, git: git.Fork(), name: name, pushedAt: git.PushedAt(),
		createdAt: time.Date(2008, time.April, 10, 0, 0, 0, 0, time.UTC),
		roles:     map[*account]Role{}, newcomers: map[*account]bool{},
		issues: map[int]*Issue{}, written: newWritten(), checks: map[string]CheckRun{},
	}
	for _, option := range options {
		option(r)
	}
	g.locked(func() {
		r.ID = g.nextID()
		g.reposByID[r.ID] = r
		r.join(g.account(owner))
		r.announce("created", nil)
	})
	return r
}

// FullName is the current owner/name.
func (r *Repo) FullName() string { return read(r.gh, r.fullName) }

// Git is the repository's history, with what has been written to it.
func (r *Repo) Git() *gitdata.Repo { return read(r.gh, func() *gitdata.Repo { return r.git }) }

// Grant gives someone a role, or with None takes it away.
func (r *Repo) Grant(login string, role Role) {
	r.gh.locked(func() { r.roles[r.gh.account(login)] = role })
}

// GrantUnseen is Grant for a private member with no commit here, whom events show as having no association.
func (r *Repo) GrantUnseen(login string, role Role) {
	r.Grant(login, role)
	r.gh.locked(func() { r.newcomers[r.gh.account(login)] = true })
}

// Rename changes the name. The old one redirects.
func (r *Repo) Rename(name string) {
	r.gh.locked(func() {
		from := r.name
		r.name = name
		r.register()
		r.announce("renamed", object{"repository": object{"name": object{"from": from}}})
	})
}

// Transfer moves the repository. Only an installation on all of the new owner's repositories hears of it.
func (r *Repo) Transfer(owner string) {
	r.gh.locked(func() {
		from := r.gh.accountJSON(r.owner)
		r.leave()
		r.join(r.gh.account(owner))
		r.announce("transferred", object{"owner": object{"from": object{"organization": from}}})
	})
}

// Delete removes the repository. Apps are not told.
func (r *Repo) Delete() {
	r.gh.locked(func() {
		r.leave()
		r.deleted = true
	})
}

// SetArchived archives or unarchives.
func (r *Repo) SetArchived(archived bool) {
	r.gh.locked(func() {
		r.archived = archived
		r.announce(map[bool]string{true: "archived", false: "unarchived"}[archived], nil)
	})
}

// SetPrivate changes the visibility.
func (r *Repo) SetPrivate(private bool) {
	r.gh.locked(func() {
		r.private = private
		r.announce(map[bool]string{true: "privatized", false: "publicized"}[private], nil)
	})
}

// SetIssues switches issues on or off. GitHub promises no event for that, so none is sent.
func (r *Repo) SetIssues(on bool) { r.gh.locked(func() { r.issuesOff = !on }) }

// Push commits files (path to content) to a branch and returns the commit. A new branch starts from the default one.
func (r *Repo) Push(login, branch, message string, files map[string]string) string {
	return read(r.gh, func() string {
		parent, exists := r.git.Branch(branch)
		if !exists {
			parent, _ = r.git.Branch(r.git.DefaultBranch())
		}
		sha := r.commit(parent, message, login, files)
		r.moveBranch(branch, sha, r.gh.account(login))
		return sha
	})
}

// SetHistory swaps in another history, as if it had just been pushed.
func (r *Repo) SetHistory(git *gitdata.Repo) {
	r.gh.locked(func() { r.git, r.pushedAt = git.Fork(), r.gh.now() })
}

func (r *Repo) moveBranch(branch, sha string, pusher *account) {
	before, existed := r.git.Branch(branch)
	if !existed {
		before = strings.Repeat("0", len(sha))
	}
	r.git.SetBranch(branch, sha)
	r.pushedAt = r.gh.now()
	r.emit("push", "", pusher, object{
		"ref": "refs/heads/" + branch, "before": before, "after": sha, "created": !existed,
		"commits": []object{r.pushedCommitJSON(r.git.Lookup(sha))},
	})
	if !existed {
		r.announceBranch("create", branch, pusher)
	}
	if r.gh.faults.quirks[SuiteOnEachPush] && !r.suitesOff {
		r.emit("check_suite", "requested", pusher, object{"check_suite": object{"head_sha": sha, "status": "queued"}})
	}
	r.followBranch(pusher, branch, sha)
}

// pushedCommitJSON knows the files only of commits made on the stand-in.
func (r *Repo) pushedCommitJSON(commit *gitdata.Commit) object {
	added, modified := []string{}, []string{}
	for _, file := range slices.Sorted(maps.Keys(r.treeOf(commit).files)) {
		existed := slices.ContainsFunc(commit.Parents, func(parent string) bool {
			_, found := r.git.File(parent, file)
			return found
		})
		if !existed {
			added = append(added, file)
		} else if r.changes(commit, file) {
			modified = append(modified, file)
		}
	}
	return object{"id": commit.ID, "added": added, "modified": modified, "removed": []string{}}
}

// DeleteBranch deletes a branch.
func (r *Repo) DeleteBranch(branch string) {
	r.gh.locked(func() {
		r.git.DeleteBranch(branch)
		r.pushedAt = r.gh.now()
		r.announceBranch("delete", branch, r.gh.account(admin))
	})
}

func (r *Repo) fullName() string { return r.owner.login + "/" + r.name }

func (r *Repo) register() { r.gh.reposByName[strings.ToLower(r.fullName())] = r }

func (r *Repo) join(owner *account) {
	r.owner, owner.repos = owner, append(owner.repos, r)
	r.register()
	if i := r.installation(); i != nil {
		i.announceRepos("added", []*Repo{r}, nil)
	}
}

func (r *Repo) leave() {
	r.owner.repos = slices.DeleteFunc(r.owner.repos, func(other *Repo) bool { return other == r })
	if i := r.owner.installation; i != nil {
		delete(i.selected, r)
	}
}

func (r *Repo) installation() *Installation {
	if i := r.owner.installation; i != nil && !r.deleted && (i.all || i.selected[r]) {
		return i
	}
	return nil
}

func (r *Repo) roleOf(a *account) Role {
	if role, granted := r.roles[a]; granted {
		return role
	}
	if a == r.owner {
		return Admin
	}
	return None
}

func (r *Repo) announce(action string, changes object) {
	payload := object{}
	if changes != nil {
		payload["changes"] = changes
	}
	r.emit("repository", action, r.gh.account(admin), payload)
}

func (r *Repo) emit(event, action string, sender *account, payload object) {
	r.gh.emit(r.installation(), r, event, action, sender, payload)
}
