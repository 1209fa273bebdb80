package snapshot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestKindOf(t *testing.T) {
	for want, names := range map[Kind]string{
		Mainline:    "main Master trunk",
		Integration: "develop DEV next unstable canary next_release main-dev dev/master dev-branch",
		Production:  "production stable live release deploy/prod production_branch",
		Environment: "staging qa qa2 release-candidate env/eu deploy-staging pre_prod",
		Version: "2.x 16.0 v3 v4.7 release/1.4 release-0.9 stable33 stable/2026.1 REL_18_STABLE REL1_46 rel_2_0 8-0-maintenance " +
			"branch-4.17 series/0.23 hotfix/10.0.4 dev-1.14.0 develop-v5 release/vault-1.21.x tokio-1.51.x",
		Automation: "dependabot/npm/x-1.2.3 renovate/go-1.x gh-pages backport-12-to-1.4 release-please--branches--main",
		Topic: "feature/login fix/1.2 patch-1 test2 dev97 1234 123-fix-login octocat/try-1.2 bump-1.2.3 upgrade-to-react-18.2 release-notes ünï " +
			"prod-deploy test-branch staging-backup prod-fix main-test dev-env",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, want, KindOf(name), name)
		}
	}
}

func TestAutomated(t *testing.T) {
	for _, name := range []string{"dependabot[bot]", "Renovate Bot", "github-actions", "k8s-ci-robot", "semantic-release-bot", "pyupbot", "Hosted Weblate", "svc-release", "CircleCI", "Travis CI User"} {
		assert.True(t, Person{Name: name}.Automated(), name)
	}
	for _, name := range []string{"dev-1", "octocat", "Talbot", "Botha", "Travis", "Jenkins Maintainer", "Ci Maintainer", ""} {
		assert.False(t, Person{Name: name}.Automated(), name)
	}
	assert.True(t, Person{Name: "Copilot", Bot: true}.Automated())
}

func TestFocusPassesOverPatchBranchesAndReadsCompoundNames(t *testing.T) {
	s := &Snapshot{DefaultBranch: "main"}
	for name := range strings.FieldsSeq("main 6.8.1 6.8.0 6.8 6.7.3 6.7.x 5.0.1 prod-eu noetic-devel fix-prod new-login") {
		s.Branches = append(s.Branches, Branch{Name: name})
	}
	assert.ElementsMatch(t, []string{"main", "6.8", "6.7.x", "5.0.1", "prod-eu", "noetic-devel"}, s.Focus())
}

func TestFocus(t *testing.T) {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	s := &Snapshot{DefaultBranch: "main"}
	add := func(name string, daysAgo int) {
		s.Branches = append(s.Branches, Branch{Name: name, CommittedAt: now.AddDate(0, 0, -daysAgo)})
	}
	for name, daysAgo := range map[string]int{"main": 0, "develop": 400, "staging": 2, "mainnext": 1, "abandoned": 300, "feature/x": 0} {
		add(name, daysAgo)
	}
	for minor := range 9 {
		add(fmt.Sprintf("1.%d", minor), 90-minor)
	}
	assert.Equal(t, []string{"main", "staging", "develop", "1.8", "1.7", "1.6", "1.5", "mainnext"}, s.Focus())
	assert.Equal(t, "main", s.LikelyWorkBranch(), "develop is dead")

	for range 3 {
		s.Pulls = append(s.Pulls, Pull{Base: "staging", Head: "fix/x"}, Pull{Base: "main", Head: "staging"}, Pull{Base: "main", Author: Person{Bot: true}})
	}
	assert.Equal(t, "staging", s.LikelyWorkBranch(), "bots and promotions do not count")
}
