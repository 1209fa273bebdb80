package stated

import "github.com/branchwise/branchwise/internal/vcsconfig"

// tool is one rule that a tool enforces, and where its settings say so.
type tool struct {
	// files are patterns for the lower-case name of the settings file, or for its path if they hold a slash.
	files string
	// marks are texts of which one must be in the file, outside comments. With none, the file is enough.
	marks string
	key   string
	// setting leads to the value: each name is a key somewhere below the one before.
	setting string
	// read turns the setting into values, and drops what is not valid.
	read func(repository, []string) []string
	// otherwise is the value where the setting is absent: the tool's default, or what the tool is for.
	otherwise string
	// unless is a setting that changes what the others mean.
	unless string
}

const (
	workflows  = ".github/workflows/*"
	hooks      = ".pre-commit-config.y*ml|lefthook.y*ml|.lefthook.y*ml|commit-msg"
	manifests  = "package.json|pyproject.toml"
	commitlint = "commitlint.config.*|.commitlintrc*|package.json"
	linters    = ".cz*|cz.*|.gitlint|committed.toml|.conform.y*ml"
	towncrier  = "towncrier.toml|pyproject.toml"
	mergify    = ".mergify.y*ml|mergify.y*ml|.mergify/config.y*ml"
	gitTown    = ".git-branches.toml|.git-town.toml|git-town.toml"
	gitVersion = "gitversion.y*ml|.gitversion.y*ml"
	renovate   = "renovate.json*|.renovaterc*"

	releaseTools  = ".releaserc*|release.config.*|.versionrc*|release-please-config.json|cog.toml"
	fragmentTools = ".changie.y*ml|.github/chronographer.y*ml|reno.y*ml|beachball.config.*|changelogs/config.y*ml|" +
		"releasenotes/config.y*ml|.chloggen/config.y*ml"

	titleChecks = "semantic-pull-request|semantic-pr|conventional-commit|conventional_commit|conventional-p|" +
		"commitlint|release-please-action"
	signOffChecks = "dco-check|/dco@|actions-dco|dco-action|check-dco|dco_check|check-signoff|signoff-check"
	labelBots     = "tibdex/backport|korthout/backport-action|zeebe-io/backport-action|vachashah/backport"
	prefixBots    = "sqren/backport-github-action|sorenlouv/backport-github-action"
	otherBots     = "backport-assistant|git-backporting|backport-action|cherry-pick-action|action-backport|" +
		"/backport@|/backport.y|/backport-pr.y|/backports.y"
	mergeUps = "merge-up|mergeup|upmerge|merge-forward|forward-merge|cascading-merge|cascade-merge|" +
		"laminas/automatic-releases|laminas/workflow-automatic-releases"
)

// tools are in order of trust within each file.
var tools = []tool{
	{
		files: commitlint, marks: "config-conventional|config-angular|type-enum",
		key: CommitStyle, otherwise: conventional,
	},
	{files: commitlint, marks: "type-enum", key: CommitTypes, setting: "type-enum", read: lintedTypes},
	{files: manifests, marks: "cz-conventional|cz_conventional", key: CommitStyle, otherwise: conventional},
	{files: linters + "|" + hooks, marks: "conventional|commitizen", key: CommitStyle, otherwise: conventional},
	{files: releaseTools + "|.github/semantic.y*ml", key: CommitStyle, otherwise: conventional},
	{files: workflows, marks: titleChecks, key: CommitStyle, otherwise: conventional},
	{files: workflows, marks: "semantic-pull-request@", key: CommitTypes, setting: "with types", read: commitTypes},

	{files: ".github/dco.y*ml", key: SignOff, otherwise: yes},
	{files: workflows + "|" + hooks, marks: signOffChecks, key: SignOff, otherwise: yes},
	{files: linters, marks: "dco: true|requires-signed-off-by", key: SignOff, otherwise: yes},

	{files: ".changeset/config.json", key: Changelog, otherwise: changeset},
	{files: ".changeset/config.json", key: ChangelogName, otherwise: "{summary}.md"},
	{files: "changelogs/config.y*ml", key: ChangelogName, otherwise: "{ticket}-{summary}.yml"},
	{
		files: "releasenotes/config.y*ml|reno.y*ml|.chloggen/config.y*ml",
		key:   ChangelogName, otherwise: "{summary}.yaml",
	},
	{files: towncrier, marks: "[tool.towncrier", key: Changelog, otherwise: fragment},
	{
		files: towncrier, marks: "[tool.towncrier",
		key: ChangelogPath, setting: "tool towncrier directory", read: fragmentFolder,
	},
	{files: "pyproject.toml", marks: "[tool.scriv", key: Changelog, otherwise: fragment},
	{files: fragmentTools, key: Changelog, otherwise: fragment},
	{files: "dangerfile*", marks: "changelog", key: Changelog, otherwise: edit},
	{files: workflows, marks: "changelog-enforcer|changelog-check|changelog-reminder", key: Changelog, otherwise: edit},

	{files: workflows, marks: labelBots + "|" + prefixBots + "|" + otherBots, key: BackportMethod, otherwise: bot},
	{
		files: workflows, marks: labelBots, key: BackportLabel, unless: "with target_branches",
		setting: "with label_pattern", read: labelOfPattern, otherwise: "backport {branch}",
	},
	{
		files: workflows, marks: prefixBots, key: BackportLabel,
		setting: "with auto_backport_label_prefix", read: labelOfPrefix,
	},
	{files: ".github/patchback.y*ml|.github/cherry-pick-bot.y*ml", key: BackportMethod, otherwise: bot},
	{
		files: ".github/patchback.y*ml", key: BackportLabel, unless: "target_branch_prefix",
		setting: "backport_label_prefix", read: labelOfPrefix, otherwise: "backport-{branch}",
	},
	{files: mergify, marks: " backport:", key: BackportMethod, otherwise: bot},
	{files: mergify, marks: " backport:", key: BackportLabel, setting: "conditions", read: labelOfConditions},
	{files: workflows, marks: mergeUps, key: BackportMethod, otherwise: mergeUp},

	{files: gitTown, key: WorkBranch, setting: "branches main", read: oneBranch},
	{files: gitVersion, key: WorkBranch, setting: "branches feature source-branches", read: firstBranch},
	{files: gitVersion, key: HotfixBase, setting: "branches hotfix source-branches", read: oneBranch},
	{files: gitVersion, marks: "hotfix", key: HotfixName, otherwise: "hotfix/*"},
	{files: workflows, marks: "hotfix", key: HotfixName, setting: "on branches", read: hotfixPattern},
	{files: workflows, marks: "pr-target-branch-action", key: WorkBranch, setting: "with change-to", read: oneBranch},
	{files: renovate, marks: "basebranches", key: WorkBranch, setting: "baseBranches", read: oneBranch},
	{files: renovate, marks: "basebranchpatterns", key: WorkBranch, setting: "baseBranchPatterns", read: oneBranch},
}

// Short names for the fixed values, which keep the table readable.
const (
	yes          = "yes"
	conventional = vcsconfig.ConventionalCommits
	changeset    = vcsconfig.Changeset
	fragment     = vcsconfig.ChangelogFragment
	edit         = vcsconfig.ChangelogEdit
	bot          = vcsconfig.BackportBot
	cherryPick   = vcsconfig.CherryPick
	mergeUp      = vcsconfig.MergeUp
)
