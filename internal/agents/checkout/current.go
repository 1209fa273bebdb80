package checkout

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// current holds a config from a file against the branches that the clone has now.
func (c *Checkout) current(config vcsconfig.Config) vcsconfig.Config {
	if c.dir == nil || config.Type != vcsconfig.Git {
		return config
	}
	// An answer that went by a detection leaves out only a work branch that is still to be chosen.
	if config.Cache.DetectedAt.IsZero() || config.Workflow.Describe().WorksOnDefault {
		config = c.WithUsualBranches(config)
	}
	config = config.WithOutdatedBases(slices.Collect(maps.Keys(c.refs.Branches)),
		slices.Collect(maps.Keys(c.refs.Tags)), c.taggedAt)
	if len(config.Conventions.ReleaseBranches) > 0 {
		config = config.WithNewVersionLines(slices.DeleteFunc(slices.Collect(maps.Keys(c.refs.Branches)),
			func(branch string) bool { return !config.IsNewVersionLine(branch) || c.predates(config, branch) }))
	}
	served := config.WithoutGoneBranches(func(branch string) bool { return !c.isGone(config, branch) })
	if served.GoneNotice() != "" && c.refs.Remote != "" && !c.fetchedWhole(c.refs.Remote) {
		return config
	}
	return served
}

func (c *Checkout) taggedAt(tag string) time.Time {
	if commits, _ := c.dir.Commits("", "--max-count=1", c.refs.Tags[tag]); len(commits) > 0 {
		return commits[0].CommittedAt
	}
	return time.Time{}
}

// GoneNotice is the config's, with what else a clone's lack of a branch can mean.
func (c *Checkout) GoneNotice(config vcsconfig.Config) string {
	if config.GoneNotice() == "" || c.refs.Remote == "" {
		return config.GoneNotice()
	}
	return config.GoneNotice() + " If this clone is only out of date, run `git fetch`; " +
		"if it is a fork, add the project as the remote `upstream`."
}

// isGone is false wherever the clone cannot tell.
func (c *Checkout) isGone(config vcsconfig.Config, branch string) bool {
	named := config.Conventions.Branches()
	switch {
	case len(c.dir.Remotes) == 0: // A sandbox may have none of the project's names, and lack any that is no base.
		return branch == config.Base() && c.dir.Local[branch] == "" &&
			slices.ContainsFunc(named, func(other string) bool { return c.dir.Local[other] != "" })
	case !c.dir.HasEveryBranch() || c.projectRemote() != c.refs.Remote:
		return false
	}
	return c.dir.IsAbsent(branch) || branch == c.refs.RenamedFrom && !slices.Contains(named, c.refs.Default)
}

// fetchedWhole tells a remote that was cloned or plainly fetched from one whose branches were each asked for
// by name, as in CI. Their settings are the same.
func (c *Checkout) fetchedWhole(remote string) bool {
	if _, err := c.dir.Git("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD"); err == nil {
		return true
	}
	updates, _ := c.dir.Git("log", "--walk-reflogs", "--no-show-signature", "--max-count=1000", "--format=%gs",
		"--glob=refs/remotes/"+remote+"/*")
	return plainFetch.MatchString(updates)
}

// plainFetch is a reflog's record of a command that named no branch.
var plainFetch = regexp.MustCompile(`(?m)^(fetch|pull)( -[^\s:]+)*( [^\s:]+)?( -[^\s:]+)*: `)

// predates reports whether a branch had commits of its own when the config was confirmed without it.
func (c *Checkout) predates(config vcsconfig.Config, branch string) bool {
	const mostCommits = 2000
	if config.ConfirmedAt.IsZero() {
		return false
	}
	graph := c.dir.Graph(nil)
	for commit := range graph.Log(c.refs.Branches[branch]) {
		if commit.CommittedAt.Before(config.ConfirmedAt) {
			return !slices.ContainsFunc(config.Conventions.Branches(), func(named string) bool {
				tip := c.refs.Branches[named]
				return tip != "" && graph.Distance(tip, commit.ID, mostCommits).Ahead == 0
			})
		}
	}
	return false
}

// WithUsualBranches names the branches that a config with no work branch takes for granted.
func (c *Checkout) WithUsualBranches(config vcsconfig.Config) vcsconfig.Config {
	if config.Type != vcsconfig.Git || config.Base() != "" || config.Gone.WorkBranch != "" {
		return config
	}
	conventions, about := &config.Conventions, config.Workflow.Describe()
	// Where there are two, such as main and master, it would be a guess.
	only := func(names []string, taken ...string) string {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return c.refs.Branches[name] == "" || slices.Contains(taken, name)
		})
		if len(names) == 1 {
			return names[0]
		}
		return ""
	}
	mainline := only([]string{"main", "master", "trunk"})
	switch {
	case !about.WorksOnDefault:
		conventions.WorkBranch = only(about.WorkBranchNames,
			slices.Concat(conventions.Environments, []string{conventions.ProductionBranch})...)
	case !c.refs.DefaultGuessed && len(c.refs.Branches) > 1:
		conventions.WorkBranch = c.refs.Default
	default:
		conventions.WorkBranch = mainline
	}
	if about.Role == workflow.ProductionRole {
		conventions.ProductionBranch = cmp.Or(conventions.ProductionBranch, mainline)
		return config.WithTextbookDefaults()
	}
	return config
}
