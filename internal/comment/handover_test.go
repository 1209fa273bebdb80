package comment_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/handover"
)

func TestSummaryDescribesEachBranch(t *testing.T) {
	const offer = "option:pull-request"
	branch := func(name string, standing handover.Standing, pull handover.PullState) handover.Branch {
		b := handover.Branch{Name: name, Required: true, File: standing, Block: standing}
		if pull != "" {
			b.Pull = &handover.Pull{URL: repo.WebURL + "/pull/2", State: pull}
		}
		return b
	}
	develop := branch("develop", handover.Current, handover.Merged)
	blocked := branch("main", handover.Missing, "")
	blocked.Problem = "`AGENTS.md` has a start marker and no end"
	invalid := branch("main", handover.Missing, "")
	invalid.File, invalid.Problem = handover.Outdated, "line 3: no such workflow"
	for name, c := range map[string]struct {
		main       handover.Branch
		readOnly   bool
		says, omit []string
	}{
		"all merged": {
			main: branch("main", handover.Current, handover.Merged),
			says: []string{"say this on `develop` and `main`."}, omit: []string{"pull request", offer, "Create"},
		},
		"the default branch says the opposite": {
			main: branch("main", handover.Outdated, handover.Merged),
			says: []string{"say this on `develop`.", "`main` **still tells agents something else.**", offer},
			omit: []string{"/pull/2"},
		},
		"open": {
			main: branch("main", handover.Missing, handover.Open),
			says: []string{"Merge [this pull request]"}, omit: []string{offer},
		},
		"closed":  {main: branch("main", handover.Missing, handover.Closed), says: []string{"closed without", offer}},
		"blocked": {main: blocked, says: []string{"has a start marker", "Try again", "/new/main?"}},
		"invalid file": {
			main: invalid, readOnly: true,
			says: []string{"`main` needs a fix by hand: `line 3", "/edit/main/"}, omit: []string{"something else"},
		},
		"by hand": {
			main: branch("main", handover.Outdated, ""), readOnly: true,
			says: []string{"/edit/main/.github/vcs-config.yml", "`AGENTS.md` on `main`,"},
			omit: []string{"Create", offer},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := gitflow().Tick("confirm", screen.OptionPullRequest).
				Deliver(dialogue.Published{URL: repo.WebURL + "/pull/2"})
			where := repo
			where.CanOpenPullRequests = !c.readOnly
			where.Handover = handover.Facts{
				Answer:   handover.Fingerprint(*d.Config),
				Branches: []handover.Branch{develop, c.main},
			}
			section, _, _ := strings.Cut(comment.Render(d.State, where).Body, "<details>")
			for _, text := range c.says {
				assert.Contains(t, section, text)
			}
			for _, text := range c.omit {
				assert.NotContains(t, section, text)
			}
			assert.NotContains(t, comment.Render(d.Say("/workflow trunk").State, where).Body, "say this on",
				"the facts were read for another answer")
		})
	}
}
