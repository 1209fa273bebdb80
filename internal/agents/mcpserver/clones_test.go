package mcpserver_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/mcpserver"
)

// shared is a folder that outlives each test.
var shared string

// quickGit spares each command the upkeep that it would start, and each repository the sample hooks.
const quickGit = "[maintenance]\nauto = false\n[receive]\nautogc = false\n[core]\nfsync = none\n[init]\ntemplateDir =\n"

func TestMain(m *testing.M) {
	var err error
	if shared, err = os.MkdirTemp("", "mcpserver"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared)
	settings := filepath.Join(shared, "gitconfig")
	if err := os.WriteFile(settings, []byte(quickGit), 0o644); err != nil {
		panic(err)
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": settings, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file",
		"GIT_AUTHOR_NAME": "dev-1", "GIT_AUTHOR_EMAIL": "dev-1@example.com",
		"GIT_COMMITTER_NAME": "dev-1", "GIT_COMMITTER_EMAIL": "dev-1@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

const rules = `format_version: 2
workflow: gitflow
conventions:
  work_branch: develop
  fix_branch: 2.x
  breaking_branch: next
  default_branch: main
  production_branch: main
  hotfix_base: main
  release_branches: [2.x, 1.x]
  backport_method: cherry-pick
  branch_prefixes: [feature/, fix/]
`

// world is a folder with the project's repository in it, and the clone under test, which is called work.
type world struct {
	*testing.T
	dir     string
	session *mcp.ClientSession
}

func newWorld(t *testing.T, config, clone string) world {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("no git")
	}
	t.Parallel()
	w := world{T: t, dir: t.TempDir()}
	require.NoError(t, os.CopyFS(w.dir, os.DirFS(projectWith(t, config))))
	w.run(".", `PROJECT=file://$PWD/project && `+clone)
	w.connectAs("test")
	return w
}

var projects sync.Map

// projectWith makes the project once for each config, and gives the folder that holds it.
// Each long-lived branch has a commit of its own. The tip of 2.x is a merged pull request.
func projectWith(t *testing.T, config string) string {
	made, _ := projects.LoadOrStore(config, sync.OnceValue(func() string {
		dir, err := os.MkdirTemp(shared, "")
		require.NoError(t, err)
		world{T: t, dir: dir}.run(".", `git init -qb main project && cd project && mkdir .github
			# A test's commit with the same author and second as one of these would be taken for its copy.
			export GIT_AUTHOR_DATE="$(($(date +%s) - 3600)) +0000"
			echo '`+config+`' >.github/vcs-config.yml && git add . && git commit -qm begin && git tag begin
			for branch in 1.x 2.x next develop bug; do
				git switch -qc $branch begin && echo $branch >$branch.txt && git add . && git commit -qm $branch
			done
			git switch -q 2.x && git merge -q --no-ff -m merged bug && git branch -qD bug
			git switch -q main && git commit -q --allow-empty -m release
			git repack -qad && rm -r .git/logs # Fewer files are quicker to copy.`)
		return dir
	}))
	return made.(func() string)()
}

// connectAs starts a server, and a client that gives this name.
func (w *world) connectAs(client string) {
	near, far := mcp.NewInMemoryTransports()
	_, err := mcpserver.New("test", filepath.Join(w.dir, "work"), checkout.Server{}).Connect(w.Context(), far, nil)
	require.NoError(w, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: client}, nil).Connect(w.Context(), near, nil)
	require.NoError(w, err)
	w.session = session
	w.Cleanup(func() { _ = session.Close() })
}

// run runs a script in a folder of the world. There gh only prints its arguments.
func (w world) run(folder, script string) string {
	w.Helper()
	command := exec.Command("sh", "-ec", "gh() { echo \"$@\"; }\n"+script)
	command.Dir = filepath.Join(w.dir, folder)
	out, err := command.CombinedOutput()
	require.NoError(w, err, "%s\n%s", script, out)
	return strings.TrimSpace(string(out))
}

type answer struct {
	mcpserver.Standing
	guidance.Plan
	Rules       []string        `json:"rules"`
	Conventions map[string]any  `json:"conventions"`
	Findings    []check.Finding `json:"findings"`
	Error       string
}

func (w world) call(tool string, arguments map[string]any) (got answer) {
	result, err := w.session.CallTool(w.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(w, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return answer{Error: text}
	}
	require.NoError(w, json.Unmarshal([]byte(text), &got))
	return got
}

func (w world) plan(kind, target string) answer {
	return w.call("plan_change", map[string]any{"kind": kind, "description": "don't drop it", "target": target})
}

// follow runs a plan as an agent would, and returns the last thing that it printed.
func (w world) follow(plan answer) string {
	w.Helper()
	require.Empty(w, plan.Error)
	files := "change.txt " + plan.ChangelogFile
	script := strings.NewReplacer(
		"git commit", "mkdir -p news && echo $$ | tee -a "+files+" && git add "+files+"\ngit commit",
		"COMMIT", "$(git -C ../project rev-parse refs/heads/2.x)",
	).Replace(strings.Join(plan.Commands, "\n"))
	out := w.run("work", script)
	return out[strings.LastIndex(out, "\n")+1:]
}

const (
	fullClone = `git clone -q $PROJECT work`
	// The fork has only main, as GitHub makes them by default.
	fork     = `git clone -q --bare --single-branch $PROJECT fork && `
	upstream = ` && git -C work remote add upstream $PROJECT`
	// The project moves on after the clone was made.
	moveOn = ` && git -C project update-ref refs/heads/develop \
		$(git -C project commit-tree -p refs/heads/develop -m later refs/heads/develop^{tree})`
)

var shapes = map[string]struct{ clone, pushedTo string }{
	"full":            {clone: fullClone + moveOn},
	"shallow":         {clone: fullClone + ` --depth 1`},
	"single branch":   {clone: fullClone + ` --single-branch -b 1.x -c fetch.prune=true`},
	"another remote":  {clone: fullClone + ` -o github`},
	"worktree":        {clone: `git clone -q $PROJECT first && git -C first worktree add -q --detach ../work`},
	"confusing names": {clone: `git -C project tag develop && ` + fullClone + ` && git -C work branch origin/next`},
	"confusing tags":  {clone: fullClone + ` && cd work && git tag origin/develop && git tag feature/don-t-drop-it`},
	"a deployment's remote": {clone: fullClone + ` -o github && git init -q --bare dokku && cd work &&
		git remote add dokku ../dokku && git push -q dokku main:master`},
	"bare clone's worktree": {clone: `git clone -q --bare $PROJECT bare && git -C bare worktree add -q ../work main`},
	"mirror's worktree": {
		clone: `git clone -q --mirror $PROJECT bare && git -C bare worktree add -q ../work develop`,
	},
	"a branch left out of fetches": {clone: fullClone + ` && cd work && git branch -qrd origin/develop &&
		git config --add remote.origin.fetch '^refs/heads/dev*'`},
	"prefix is a branch": {
		clone: `for b in feature hotfix backport; do git -C project branch $b; done && ` + fullClone,
	},
	"name is taken": {clone: `git -C project branch feature/don-t-drop-it && ` + fullClone +
		` && git -C work branch fix/don-t-drop-it/more`},
	"as in CI": {clone: `git init -q work && cd work && git remote add origin $PROJECT &&
		git fetch -q --depth 1 origin +refs/heads/main:refs/remotes/pull/1/merge && git switch -qd pull/1/merge`},
	"fork": {
		fork + `git clone -q fork work` + upstream + ` && git -C work fetch -q upstream` + moveOn, "fork",
	},
	"shallow fork, upstream never fetched": {fork + `git clone -q --depth 1 file://$PWD/fork work` + upstream, "fork"},
	"no remote": {fullClone + ` && cd work && for b in 1.x 2.x next develop; do git branch -q $b origin/$b; done &&
		git remote remove origin`, "work"},
}

func TestPlansWorkInEveryShapeOfClone(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, rules, shape.clone)
			const listing = "git for-each-ref refs/heads"
			before := strings.Split(w.run("project", listing), "\n")
			for _, change := range []struct{ kind, target, base, files string }{
				{"backport", "1.x", "1.x", "bug.txt"},
				{"feature", "", "develop", "change.txt"},
				{"fix", "", "2.x", "change.txt"},
				{"breaking", "", "next", "change.txt"},
				{"hotfix", "", "main", "change.txt"},
			} {
				plan := w.plan(change.kind, change.target)
				if last := w.follow(plan); name != "no remote" {
					assert.Contains(t, last, "pr create --base "+change.base+" ")
				}
				// The pushed branch is one commit on top of the project's newest, with only the change in it.
				tip := "refs/heads/" + plan.Branch
				assert.Equal(t, w.run("project", "git rev-parse refs/heads/"+change.base)+"\n"+change.files,
					w.run(cmp.Or(shape.pushedTo, "project"),
						"git rev-parse "+tip+"^ && git diff-tree --name-only "+tip+"^ "+tip))
			}
			assert.Subset(t, strings.Split(w.run("project", listing), "\n"), before)
		})
	}
}

func TestTheBlocksCommandsWorkInEveryShapeOfClone(t *testing.T) {
	startCommand := regexp.MustCompile("`(git [^`]*NAME[^`]*)`")
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, rules, shape.clone)
			told := [][]string{w.call("get_workflow", nil).Rules}
			// The shared block knows of no clone, and tells the reader what to change in a fork.
			if name == "full" || name == "shallow" || name == "single branch" || shape.pushedTo == "fork" {
				project, err := checkout.Open(filepath.Join(w.dir, "work"))
				require.NoError(t, err)
				config, err := project.Config(t.Context(), checkout.Server{})
				require.NoError(t, err)
				remote := project.Clone().Fetch
				told = append(told, []string{strings.ReplaceAll(guidance.Block(config), "origin", remote)})
			}
			for i, lines := range told {
				commands := startCommand.FindAllStringSubmatch(strings.Join(lines, "\n"), -1)
				require.Len(t, commands, 1)
				for _, base := range []string{"develop", "2.x", "main"} {
					fill := strings.NewReplacer("develop", base, "NAME", base+strings.Repeat("-again", i))
					w.run("work", fill.Replace(commands[0][1])+`
						test $(git rev-parse HEAD) = $(git -C ../project rev-parse refs/heads/`+base+`)`)
				}
			}
		})
	}
}

func TestEveryPlanPassesTheStrictCheck(t *testing.T) {
	for name, more := range map[string]string{
		"plain":      "",
		"fixed name": "  hotfix_name: patch\n  ticket_pattern: PROJ-[0-9]+\n  sign_off: true\n",
		"ticket and types": "  hotfix_name: urgent-*\n  ticket_pattern: PROJ-[0-9]+\n  ticket_in: [title, commit]\n" +
			"  commit_style: conventional\n  commit_types: [feature, bugfix]\n  merge_method: squash\n",
		"types of no style": "  commit_style: team-specific\n  commit_types: [feature, bugfix]\n",
		"shapes": "  title_format: \"[{ticket}] {scope}: {summary}.\"\n  release_names: [sprint-*]\n" +
			"  changelog: fragment\n  changelog_path: news/\n  changelog_name: \"{number}.{type}.md\"\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, rules+more, fullClone)
			for _, change := range [][2]string{
				{"feature", "do it"}, {"fix", "do it"}, {"breaking", "do it"}, {"hotfix", "do it"}, {"docs", "do it"},
				{"backport", "do it"}, {"release", "3.0.0"}, {"release", "1.0.1"},
			} {
				request := map[string]any{
					"kind": change[0], "description": change[1], "ticket": "proj-7", "scope": "ui",
				}
				if change[0] == "backport" {
					request["target"] = "1.x"
				}
				plan := w.call("plan_change", request)
				w.follow(plan)
				got := w.call("check_change", map[string]any{"base": plan.Base, "title": plan.Title, "strict": true})
				assert.Empty(t, got.Error, change)
				assert.Empty(t, got.Findings, change)
			}
		})
	}
}

func TestATitleThatMissesTheFormatGetsAWarning(t *testing.T) {
	w := newWorld(t, rules+"  title_format: \"{scope}: {summary}\"\n", fullClone)
	w.follow(w.plan("feature", ""))
	findings := w.call("check_change", map[string]any{"base": "develop", "title": "Add a menu"}).Findings
	require.Len(t, findings, 1)
	assert.False(t, findings[0].Fails)
	assert.Contains(t, findings[0].Fix, "`{scope}: {summary}`")
}

func TestTheBodyIsACopyOfTheDefaultBranchsTemplate(t *testing.T) {
	w := newWorld(t, rules, `cd project && echo Why >.github/pull_request_template.md && git add . &&
		git commit -qm template && cd .. && `+fullClone)
	plan := w.plan("feature", "")
	plan.Commands = slices.Insert(plan.Commands, 0, `gh() { while [ "$1" != --body-file ]; do shift; done; cat $2; }`)
	assert.Equal(t, "Why", w.follow(plan))
	assert.Empty(t, w.run("work", "git status --porcelain"))
}

func TestGeminiGetsFactsAndNoCommands(t *testing.T) {
	w := newWorld(t, rules+"  sign_off: true\n", fullClone)
	w.connectAs("gemini-cli-mcp-client")
	plan := w.call("plan_change", map[string]any{"kind": "fix", "description": "do it", "affects": "1.2"})
	assert.Equal(t, "2.x", plan.Base)
	assert.NotEmpty(t, plan.Then)
	assert.NotRegexp(t, ` --?\w|do-it`, fmt.Sprint(plan, w.call("get_workflow", nil)))
}

func TestAFixedHotfixNameIsReusedAndNeverForced(t *testing.T) {
	w := newWorld(t, rules+"  hotfix_name: patch\n", `git -C project branch patch begin && `+fullClone+
		` && git -C work branch -q patch origin/patch`)
	plan := w.plan("hotfix", "")
	assert.Equal(t, "patch", plan.Branch)
	assert.Contains(t, strings.Join(plan.Notes, " "), "never force it")
	w.follow(plan)
	assert.Equal(t, w.run("project", "git rev-parse main"), w.run("project", "git rev-parse patch^"))
}

func TestASandboxWithOneBranchOfItsOwnName(t *testing.T) {
	w := newWorld(t, rules, fullClone+` && cd work && git branch -m work && git remote remove origin`)
	w.follow(w.plan("feature", ""))
	assert.Equal(t, w.run("work", "git rev-parse work"), w.run("work", "git rev-parse HEAD^"))
	assert.Contains(t, w.plan("fix", "").Error, "no such branch and no remote")
}

func TestNobodyIsSentToABranchThatIsGone(t *testing.T) {
	w := newWorld(t, rules, `git -C project branch -m develop dev && git -C project branch -qD 1.x && `+fullClone)
	got := w.call("get_workflow", nil)
	assert.Contains(t, got.Notice, "`develop` and `1.x`, which do not exist now")
	assert.NotContains(t, got.Conventions, "work_branch")
	assert.NotRegexp(t, `(origin/|--base |from .)(develop|1\.x)`, strings.Join(got.Rules, "\n"))
	assert.Equal(t, got.Notice, w.plan("feature", "").Error)
	assert.Equal(t, got.Notice, w.plan("backport", "1.x").Error)
	assert.Equal(t, "2.x", w.plan("fix", "").Base)
}

func TestAGoneBranchIsSeenThroughUpstreamAndAfterARename(t *testing.T) {
	for name, clone := range map[string]string{
		"develop": fork + `git -C project branch -qD develop && git clone -q fork work` + upstream +
			` && git -C work fetch -q upstream`,
		"main": fullClone + ` && git -C project branch -m main stable && git -C work fetch -q --prune`,
	} {
		t.Run(name, func(t *testing.T) {
			got := newWorld(t, rules, clone).call("get_workflow", nil)
			assert.Contains(t, got.Notice, "name `"+name+"`, which does not exist now")
		})
	}
}

func TestANewVersionLineJoinsUnlessItWasLeftOut(t *testing.T) {
	w := newWorld(t, rules+"confirmed_at: 2001-01-01\n", `cd project && git branch 3.x develop && git branch 0.x &&
		git branch 4.x $(GIT_COMMITTER_DATE=2000-01-01T00:00:00Z git commit-tree -m old begin^{tree}) &&
		cd .. && `+fullClone)
	assert.Equal(t, []any{"3.x", "2.x", "1.x"}, w.call("get_workflow", nil).Conventions["release_branches"])
}

func TestAJujutsuWorkspaceIsAGitProject(t *testing.T) {
	w := newWorld(t, rules, fullClone+` && cd work && mkdir -p .jj/repo/store && mv .git .jj/repo/store/git &&
		git --git-dir .jj/repo/store/git config core.bare true && printf git >.jj/repo/store/git_target`)
	plan := w.plan("feature", "")
	assert.True(t, plan.Confirmed)
	assert.Equal(t, "develop", plan.Base)
	assert.Contains(t, strings.Join(plan.Notes, " "), "with `jj`")
}

// followFixes runs the Git commands of every fix that the check gives.
func (w world) followFixes(arguments map[string]any) {
	w.Helper()
	findings := w.call("check_change", arguments).Findings
	require.NotEmpty(w, findings)
	for _, finding := range findings {
		for _, span := range regexp.MustCompile("`(git [^`]+)`").FindAllStringSubmatch(finding.Fix, -1) {
			w.run("work", span[1])
		}
	}
}

func TestFixesFindTheBaseWhereverTheCloneKeepsIt(t *testing.T) {
	for name, clone := range map[string]string{
		"tags":   fullClone + ` && git -C work tag main begin && git -C work tag origin/main begin`,
		"branch": fullClone + ` && git -C work branch origin/main begin`,
		"own namespace": fullClone + ` && cd work && git remote remove origin && git remote add origin $PROJECT &&
			git config remote.origin.fetch '+refs/heads/*:refs/remotes/up/*' && git fetch -q`,
		"bare":   shapes["bare clone's worktree"].clone,
		"mirror": shapes["mirror's worktree"].clone,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, rules, clone)
			main := w.run("project", "git rev-parse main")
			w.run("work", `git switch -qc hotfix/a $(git -C ../project rev-parse develop) && echo a >a &&
				git add a && git commit -qm a`)
			w.followFixes(map[string]any{"base": "main"})
			assert.Equal(t, main, w.run("work", "git rev-parse HEAD^"))
			if name != "bare" && name != "mirror" { // There the local main is the only one.
				direct := w.run("work", "git switch -q main && git commit -qm b --allow-empty && git rev-parse HEAD")
				w.followFixes(nil)
				assert.Contains(t, w.run("work", "git rev-parse refs/heads/main"), main)
				assert.Contains(t, direct, w.run("work", "git rev-parse HEAD"))
			}
		})
	}
}

func TestNoFixRunsInTheMiddleOfARebaseOrAMerge(t *testing.T) {
	for operation, start := range map[string]string{
		"rebase": "! git rebase -q --exec false HEAD^",
		"merge":  "git merge -q --no-commit --no-ff origin/1.x",
	} {
		t.Run(operation, func(t *testing.T) {
			w := newWorld(t, rules+"  sign_off: true\n", fullClone)
			w.run("work", "git switch -qc hotfix/a && echo a >a && git add a && git commit -qm a && "+start)
			findings := w.call("check_change", map[string]any{"base": "main"}).Findings
			require.Len(t, findings, 1, "the branch is still known to be a hotfix")
			assert.Equal(t, "Finish or abort the "+operation+" that is under way, then check again.", findings[0].Fix)
			assert.Contains(t, strings.Join(w.plan("fix", "").Notes, " "), "A "+operation+" is under way")
		})
	}
}

func TestAContributorsPullRequestIsNoPromotionAndKeepsItsName(t *testing.T) {
	w := newWorld(t, rules, fullClone)
	w.run("work", `git switch -qc typo origin/develop && git commit -qm a --allow-empty && git branch master
		git config branch.typo.merge refs/pull/7/head; git config branch.master.remote git@example.com:other/app`)
	assert.Empty(t, w.call("check_change", map[string]any{"base": "develop"}).Findings)
	findings := w.call("check_change", map[string]any{"branch": "master", "base": "main"}).Findings
	require.Len(t, findings, 1)
	assert.True(t, findings[0].Fails)
}

func TestAPlannedFixIsNotTakenForAFeature(t *testing.T) {
	for _, prefixes := range []string{"[]", "[feature/]"} {
		t.Run(prefixes, func(t *testing.T) {
			w := newWorld(t, strings.Replace(rules, "[feature/, fix/]", prefixes, 1), fullClone)
			plan := w.call("plan_change", map[string]any{"kind": "fix", "description": "feature flag crash"})
			w.follow(plan)
			assert.Empty(t, w.call("check_change", map[string]any{"base": "2.x", "title": plan.Title}).Findings)
		})
	}
}

func TestABranchThatWasCutLongAgo(t *testing.T) {
	w := newWorld(t, rules, `cd project && { for i in $(seq 600); do
			printf 'commit refs/heads/develop\ncommitter a <a@example.com> %d +0000\ndata 0\n' $((4000000000 + i))
			[ $i != 1 ] || echo 'from refs/heads/develop^0'
		done; } | git fast-import --quiet && cd .. && `+fullClone)
	for start, count := range map[string]int{"develop~599": 0, "1.x": 1} {
		w.run("work", "git switch -qC feature/a origin/"+start+" && git commit -qm a --allow-empty")
		findings := w.call("check_change", map[string]any{"base": "develop"}).Findings
		if assert.Len(t, findings, count, start) && count > 0 {
			assert.Contains(t, findings[0].Message, "1 commit of `1.x` that `develop` lacks")
		}
	}
}
