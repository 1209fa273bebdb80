package publish_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server/publish"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestOpensPullRequestsByTheRepositorysConventions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{
		"AGENTS.md": "Caf\xe9\n", "CLAUDE.md": "Ours\n", vcsconfig.Path: "# Ours\nworkflow: trunk\n",
	})
	facts := w.tick(gitFlow)
	open := w.requireProposed(gitFlow, "develop", "main")
	assert.Equal(t, branch, open["develop"].View().Head)
	assert.Equal(t, branch+"-main", open["main"].View().Head)
	assert.Contains(t, open["develop"].Body(), "the default branch, `main`")
	assert.Equal(t, "Caf\xe9\n\n"+guidance.Block(gitFlow), w.file(branch, "AGENTS.md"))
	assert.Regexp(t, `(?s)^Ours\n.*\n@AGENTS.md\n`, w.file(branch, "CLAUDE.md"))
	assert.Contains(t, w.file(branch, vcsconfig.Path), "# Ours\n")
	for base, pull := range open {
		tip := w.repo.Git().Resolve(pull.View().Head)
		assert.Contains(t, tip.Message, "Signed-off-by: "+tip.Author.Name+" <"+tip.Author.Email+">")
		assert.Equal(t, []string{w.repo.Git().Resolve(base).ID}, tip.Parents, "it brings no other branch along")
	}

	w.ClearLog()
	assert.Equal(t, facts, w.tick(gitFlow))
	assert.Empty(t, w.Writes())

	w.mergeAll()
	reconfirmed := gitFlow
	reconfirmed.ConfirmedBy = "maintainer"
	assert.Empty(t, w.tick(reconfirmed).Pending())
	w.follow(withDetails())
	head := w.requireProposed(withDetails(), "develop", "main")["develop"].View().Head
	assert.Equal(t, []string{w.repo.Git().Resolve("develop").ID}, w.repo.Git().Resolve(head).Parents)

	assert.Equal(t,
		[]string{"develop: file current, block current, merged", "main: file current, block current, merged"},
		describe(w.follow(gitFlow)))
	assert.Empty(t, w.openPulls(), "they proposed an answer that was taken back")
}

func TestFactsFollowWhatPeopleCommit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.input.EverAsked = false
	assert.Equal(t, []string{"main: file missing, block missing"}, describe(w.read(githubFlow).Facts()))

	w.repo.Push("dev-1", "main", "Add the file", map[string]string{vcsconfig.Path: string(githubFlow.YAML())})
	assert.Equal(t, []string{"main: file current, block missing"}, describe(w.read(githubFlow).Facts()))

	pasted := strings.ReplaceAll(strings.TrimSpace(guidance.Block(githubFlow)), "\n", " \r\n")
	w.repo.Push("dev-1", "main", "Paste the block", map[string]string{"AGENTS.md": pasted})
	assert.Empty(t, w.read(githubFlow).Facts().Pending())

	w.ClearLog()
	facts := w.read(gitFlow).Facts()
	assert.Equal(t, []string{"develop: file missing, block missing", "main: file outdated, block outdated"},
		describe(facts))
	assert.True(t, facts.Describes(gitFlow))
	assert.False(t, facts.Describes(githubFlow))
	assert.Len(t, w.Requests(), 1)
}

func TestNoLongLivedBranchIsLeftSayingTheOpposite(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.repo.Push("dev-1", "staging", "Never had the files", map[string]string{"a": "b"})
	w.tick(gitFlow)
	for _, next := range []vcsconfig.Config{githubFlow, gitFlow, githubFlow} {
		w.mergeAll()
		w.follow(next)
		w.requireProposed(next, "develop", "main")
	}
	w.mergeAll()
	w.requireHolds("develop", githubFlow)
	w.requireHolds("main", githubFlow)
	assert.Empty(t, w.follow(githubFlow).Pending())
}

func TestFindsAnOlderAnswerWhereverItWasLeft(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	earlier := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{WorkBranch: "team/next"})
	w.repo.Push("dev-1", "team/next", "Add both", filesOf(earlier))
	w.repo.Push("dev-1", "staging", "Add the block", map[string]string{"AGENTS.md": guidance.Block(earlier)})
	w.repo.Push("dev-1", "feature/short-lived", "Add both", filesOf(earlier))
	w.input.Earlier = []vcsconfig.Config{earlier}
	assert.Equal(t, []string{
		"main: file missing, block missing, open",
		"team/next: file outdated, block outdated, open",
		"staging: file missing, block outdated, open",
	}, describe(w.tick(githubFlow)))
	assert.Equal(t, map[string]string{"AGENTS.md": guidance.Block(githubFlow)}, w.openPulls()["staging"].Files())

	w.input.Earlier = nil
	assert.Len(t, w.follow(githubFlow).Pending(), 3, "the facts remember the branch")
}

func TestANewVersionLineLeavesTheOlderLinesAlone(t *testing.T) {
	t.Parallel()
	maintaining := func(lines ...string) vcsconfig.Config {
		return vcsconfig.New(workflow.ReleaseBranches,
			vcsconfig.Conventions{WorkBranch: "main", ReleaseBranches: lines})
	}
	w := newWorld(t, nil)
	w.tick(maintaining("1.x"))
	w.mergeAll()
	w.repo.Push("dev-1", "1.x", "Cut the line", filesOf(maintaining("1.x")))
	w.follow(maintaining("2.x", "1.x"))
	w.requireProposed(maintaining("2.x", "1.x"), "main")
}

func TestBothBranchesGetTheSameFileSoThatAReleaseDoesNotConflict(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	first, again := gitFlow, gitFlow
	first.ConfirmedBy, again.ConfirmedBy = "dev-1", "maintainer"
	w.repo.Push("dev-1", "develop", "Add both", filesOf(first))
	w.tick(again)
	assert.Equal(t, filesOf(first), w.requireProposed(gitFlow, "main")["main"].Files())
}

func TestOnlyATickReplacesAPullRequestThatAPersonClosed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(githubFlow)
	w.openPulls()["main"].Close("maintainer")
	stillRight := githubFlow
	stillRight.ConfirmedBy = "maintainer"
	w.ClearLog()
	assert.Equal(t, []string{"main: file missing, block missing, closed"}, describe(w.follow(stillRight)))
	w.follow(gitFlow)
	assert.Empty(t, w.Writes())

	w.tick(gitFlow)
	open := w.requireProposed(gitFlow, "develop", "main")
	open["main"].Close("maintainer")
	open["develop"].Merge("maintainer")
	w.follow(withDetails())
	w.requireProposed(withDetails(), "develop")
}

func TestFilesThatAPersonRemovedAreNotProposedAgainUnasked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(githubFlow)
	w.mergeAll()
	w.repo.Push("dev-1", "main", "Remove the block", map[string]string{"AGENTS.md": "Ours\n"})
	assert.Equal(t, []string{"main: file current, block missing, merged"}, describe(w.follow(githubFlow)))
	assert.Empty(t, w.openPulls())
}

func TestAPullRequestIsClosedOnceWhenItsFilesArriveAnotherWay(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(githubFlow)
	pull := w.openPulls()["main"]
	w.repo.Push("dev-1", "main", "Add both", filesOf(githubFlow))
	assert.Equal(t, []string{"main: file current, block current"}, describe(w.follow(githubFlow)))
	assert.Contains(t, pull.Body(), "`main` already holds the confirmed answer")
	pull.Reopen("maintainer")
	w.follow(githubFlow)
	assert.True(t, pull.IsOpen())
}

func TestPullRequestsAreFoundBehindManyNewerOnes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	facts := w.tick(gitFlow)
	w.openPulls()["main"].Close("maintainer")
	w.follow(gitFlow)
	for i := range 40 {
		w.repo.OpenPullRequest("dev-1", "Theirs", fmt.Sprint("topic-", i), "elsewhere").Close("dev-1")
	}
	want := []string{"develop: file missing, block missing, open", "main: file missing, block missing, closed"}
	assert.Equal(t, want, describe(w.follow(gitFlow)))

	// The released version stored only an address.
	w.input.Known, w.input.FormerURL = handover.Facts{}, facts.Branches[0].Pull.URL
	assert.Equal(t, want[0]+" and outdated", describe(w.read(withDetails()).Facts())[0])
	w.follow(withDetails())
	w.requireProposed(withDetails(), "develop")
}

func TestOpeningAndUpdatingTakeFewCalls(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(gitFlow)
	assert.Len(t, w.Requests(), 2+4+4+1, "two reads, two new pull requests, and a commit to learn who signs off")
	w.requireProposed(gitFlow, "develop", "main")
	w.ClearLog()
	w.tick(withDetails())
	assert.Len(t, w.Requests(), 2+3+3)
	w.requireProposed(withDetails(), "develop", "main")
}

func TestRecoversFromAFailureAtEveryWrite(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	const (
		trees, commits = "POST /repos/*/*/git/trees", "POST /repos/*/*/git/commits"
		refs, pulls    = "POST /repos/*/*/git/refs", "POST /repos/*/*/pulls"
	)
	for _, test := range []struct {
		config        vcsconfig.Config
		writes, bases []string
	}{
		{gitFlow, []string{trees, commits, refs, pulls}, []string{"develop", "main"}},
		{withDetails(), []string{"PATCH /repos/*/*/git/refs/heads/*/*"}, []string{"develop", "main"}},
		{githubFlow, []string{"PATCH /repos/*/*/pulls/*", refs, pulls}, []string{"main"}},
	} {
		for _, write := range test.writes {
			for _, fault := range []sandbox.Fault{sandbox.ServerError, sandbox.LostReply} {
				w.FailNext(write, fault)
				_, err := w.try(test.config, w.input.Known.Answer == "")
				require.Error(t, err, write)
			}
		}
		assert.Empty(t, w.follow(test.config).Problem)
		w.tick(test.config)
		w.requireProposed(test.config, test.bases...)
		assert.Len(t, w.repo.Git().Branches(), 2+len(w.repo.PullRequests()))
	}
	assert.Len(t, w.repo.PullRequests(), 3, "only the change of commit style takes a new one")
}

func TestAFieldThatFailedDoesNotPassForAMissingFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t, filesOf(githubFlow))
	w.input.Config = githubFlow
	for _, fault := range []sandbox.Fault{sandbox.PartialData, sandbox.GraphQLError, sandbox.ServerError} {
		w.FailNext("POST /graphql", fault)
		_, err := publish.Read(t.Context(), w.input)
		assert.Error(t, err)
	}
}

func TestKeepsOtherPeoplesCommits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(gitFlow)
	edited := map[string]string{"AGENTS.md": "Ours\n" + guidance.Block(gitFlow)}
	theirs := w.repo.Push("dev-1", branch, "Add ours", edited)
	newer := withDetails()
	w.follow(newer)
	w.requireProposed(newer, "develop", "main")
	tip := w.repo.Git().Resolve(branch)
	assert.Equal(t, []string{theirs}, tip.Parents)
	assert.Equal(t, "Ours\n"+guidance.Block(newer), w.file(branch, "AGENTS.md"))

	w.follow(githubFlow)
	w.requireProposed(githubFlow, "main")
	assert.Equal(t, tip.ID, w.repo.Git().Resolve(branch).ID)
}

func TestAPushAtTheWorstMomentIsKept(t *testing.T) {
	t.Parallel()
	unsigned := gitFlow
	unsigned.Conventions.SignOff = false
	for name, next := range map[string]vcsconfig.Config{"details": withDetails(), "style": unsigned} {
		w := newWorld(t, nil)
		w.tick(gitFlow)
		var theirs string
		w.BeforeNext("POST /repos/*/*/git/commits", func() {
			theirs = w.repo.Push("dev-1", branch, "Add ours", map[string]string{"ours": "a"})
		})
		if _, err := w.try(next, false); err != nil {
			require.NotErrorAs(t, err, new(*github.ErrorResponse), "it must be worth a retry")
			w.follow(next)
		}
		w.requireProposed(next, "develop", "main")
		require.NotEmpty(t, theirs)
		assert.Zero(t, w.repo.Git().Distance(theirs, w.repo.Git().Resolve(branch).ID).Behind, name)
	}
}

func TestLeavesOtherPeoplesBranchesAndPullRequests(t *testing.T) {
	t.Parallel()
	for taken, want := range map[string]string{branch: branch + "-2", "chore": "chore-branchwise-config-[0-9a-f]{7}"} {
		w := newWorld(t, nil)
		theirs := w.repo.Push("dev-1", taken, "Mine", map[string]string{"a": "b"})
		w.repo.OpenPullRequest("dev-1", "Mine", taken, "develop")
		w.tick(gitFlow)
		w.tick(gitFlow)
		require.Len(t, w.repo.PullRequests(), 3)
		assert.Regexp(t, "^"+want+"$", w.repo.PullRequests()[1].View().Head)
		assert.Equal(t, theirs, w.repo.Git().Resolve(taken).ID)
	}
}

func TestWritesThroughSymbolicLinks(t *testing.T) {
	t.Parallel()
	for target, links := range map[string]map[string]string{
		"AGENTS.md":      {"CLAUDE.md": "./AGENTS.md"},
		"CLAUDE.md":      {"AGENTS.md": "CLAUDE.md"},
		"docs/agents.md": {"AGENTS.md": "docs/link.md", "docs/link.md": "agents.md", "CLAUDE.md": "AGENTS.md"},
	} {
		w := newWorldWithLinks(t, map[string]string{target: "Ours\n"}, links)
		w.tick(gitFlow)
		written := w.openPulls()["develop"].Files()
		assert.Equal(t, "Ours\n\n"+guidance.Block(gitFlow), written[target])
		for link := range links {
			assert.NotContains(t, written, link, "the link was replaced")
		}
	}
}

func TestSaysWhatAMaintainerMustFix(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]struct{ files, links map[string]string }{
		"AGENTS.md: line 1":       {files: map[string]string{"AGENTS.md": guidance.StartMarker}},
		"vcs-config.yml: line":    {files: map[string]string{vcsconfig.Path: "a: [b"}},
		"outside the repository":  {links: map[string]string{"AGENTS.md": "../x"}},
		"AGENTS.md is in the way": {files: map[string]string{"AGENTS.md/notes": "a"}},
	} {
		w := newWorldWithLinks(t, test.files, test.links)
		assert.Contains(t, w.tick(githubFlow).Branches[0].Problem, want)
		assert.Empty(t, w.Writes())
	}
}

func TestWaitsForAWorkBranchThatIsStillToBeCreated(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	planned := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{WorkBranch: "next", ProductionBranch: "main"})
	w.tick(planned)
	assert.Contains(t, w.follow(planned).Problem, "`next` does not exist")
	assert.Empty(t, w.Writes())
	w.repo.Push("dev-1", "next", "Begin", map[string]string{"a": "b"})
	assert.Empty(t, w.follow(planned).Problem)
	w.requireProposed(planned, "next", "main")
}

func TestARefusalStandsUntilATick(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	p := w.read(githubFlow)
	p.GiveUp("GitHub refused it")
	w.input.Known = p.Facts()
	assert.Equal(t, "GitHub refused it", w.follow(githubFlow).Problem)
	assert.Empty(t, w.Writes())
	assert.Empty(t, w.tick(githubFlow).Problem)
}

func TestAGeneratedFileDoesNotPassForHoldingTheBlock(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"AGENTS.md": "<!-- Generated by rulegen. Do not edit. -->\n"})
	w.tick(githubFlow)
	pull := w.openPulls()["main"]
	assert.Contains(t, pull.Body(), "`AGENTS.md` was left alone")
	assert.Equal(t, []string{"main: file missing, block missing, open"}, describe(w.tick(githubFlow)))
	pull.Merge("maintainer")
	facts := w.tick(githubFlow)
	assert.Equal(t, []string{"main: file current, block missing, merged"}, describe(facts))
	assert.Contains(t, facts.Branches[0].Problem, "generated")
}

func TestAPullRequestThatWouldConflictGivesWayToANewOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.tick(gitFlow)
	w.openPulls()["develop"].Merge("maintainer")
	newer := withDetails()
	w.follow(newer)
	before := w.openPulls()
	w.repo.Push("dev-1", "develop", "Add a note", map[string]string{"AGENTS.md": "Ours\n" + guidance.Block(gitFlow)})
	release := w.repo.Push("dev-1", "main", "Release", filesOf(gitFlow))

	w.FailNext("PATCH /repos/*/*/pulls/*", sandbox.ServerError)
	_, err := w.try(newer, false)
	require.Error(t, err)
	w.follow(newer)
	after := w.requireProposed(newer, "develop", "main")
	assert.Same(t, before["develop"], after["develop"])
	assert.Equal(t, []string{release}, w.repo.Git().Resolve(after["main"].View().Head).Parents)
	assert.Len(t, w.repo.PullRequests(), 4)
}

func TestWhateverHappensOneTickAndItsMergesLeaveEveryBranchTrue(t *testing.T) {
	t.Parallel()
	answers := []vcsconfig.Config{gitFlow, githubFlow, withDetails()}
	branches := []string{"main", "develop"}
	for seed := range uint64(12) {
		w, random, answer := newWorld(t, nil), rand.New(rand.NewPCG(seed, 0)), gitFlow
		w.tick(answer)
		for range 10 {
			branch, other := branches[random.IntN(2)], answers[random.IntN(3)]
			switch pull, action := w.openPulls()[branch], random.IntN(5); {
			case action == 0:
				w.repo.Push("dev-1", branch, "By hand", filesOf(other))
			case action == 1 && pull != nil:
				pull.Merge("maintainer")
			case action == 2 && pull != nil:
				pull.Close("maintainer")
			default:
				answer = other
			}
			for _, b := range w.follow(answer).Branches {
				holds := strings.Contains(w.file(b.Name, "AGENTS.md"), guidance.Block(answer))
				require.Equal(t, holds, b.Block == handover.Current, "seed %d", seed)
				require.Equal(t, w.openPulls()[b.Name] != nil, b.HasPull(handover.Open), "seed %d", seed)
			}
			w.ClearLog()
			w.follow(answer)
			require.Empty(t, w.Writes(), "seed %d", seed)
		}
		w.tick(answer)
		w.mergeAll()
		require.Empty(t, w.follow(answer).Pending(), "seed %d", seed)
		for _, branch := range branches {
			if branch == "main" || w.file(branch, "AGENTS.md") != "" {
				w.requireHolds(branch, answer)
			}
		}
	}
}
