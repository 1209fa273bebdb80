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
	commitlint = "commitlint.config.*|.commitlintrc*|package.json"
	commitizen = ".cz.*|cz.*|pyproject.toml"
	towncrier  = "towncrier.toml|pyproject.toml"
	mergify    = ".mergify.y*ml|mergify.y*ml|.mergify/config.y*ml"
	gitTown    = ".git-branches.toml|.git-town.toml|git-town.toml"
	gitVersion = "gitversion.y*ml|.gitversion.y*ml"
	renovate   = "renovate.json*|.renovaterc*"
	danger     = "dangerfile*"
	releaserc  = ".releaserc*|release.config.*"

	titleChecks = "action-semantic-pull-request|conventional-commit|conventional-pr|conventional-pull-request|" +
		"conventional_commit|commitlint|semantic-pr|cocogitto|cz check|commitsar|commisery|convco"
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
	{files: commitlint, marks: "issueprefixes", key: TicketPattern, setting: "issuePrefixes", read: ticketKeys},
	{files: commitizen, marks: "cz_conventional_commits", key: CommitStyle, otherwise: conventional},
	{files: "cog.toml|.convco|.commitsar.y*ml|.versionrc*|" + releaserc, key: CommitStyle, otherwise: conventional},
	{files: "release-please-config.json|.github/semantic.y*ml", key: CommitStyle, otherwise: conventional},
	{files: ".github/semantic.y*ml", key: CommitTypes, setting: "types", read: commitTypes},
	{files: ".gitlint", marks: "contrib-title-conventional-commits", key: CommitStyle, otherwise: conventional},
	{files: "committed.toml", marks: `"conventional"`, key: CommitStyle, otherwise: conventional},
	{files: "committed.toml", marks: "allowed_types", key: CommitTypes, setting: "allowed_types", read: commitTypes},
	{files: ".czrc|package.json", marks: "cz-conventional-changelog", key: CommitStyle, otherwise: conventional},
	{files: ".conform.y*ml", marks: "conventional:", key: CommitStyle, otherwise: conventional},
	{
		files: ".github/pr-title-checker-config.json|.github/prlint.json", marks: "feat",
		key: CommitStyle, otherwise: conventional,
	},
	{files: hooks, marks: "conventional-pre-commit|commitizen", key: CommitStyle, otherwise: conventional},
	{files: workflows, marks: titleChecks + "|release-please-action", key: CommitStyle, otherwise: conventional},
	{files: workflows, marks: "semantic-pull-request@", key: CommitTypes, setting: "with types", read: commitTypes},
	{files: workflows, marks: "task_types", key: CommitTypes, setting: "with task_types", read: commitTypes},
	{files: workflows, marks: "requirescope", key: TitleFormat, setting: "with requireScope", read: requiredScope},
	{files: commitlint, marks: "scope-empty", key: TitleFormat, setting: "scope-empty", read: requiredScope},

	{files: ".github/dco.y*ml", key: SignOff, otherwise: yes},
	{files: workflows + "|" + hooks, marks: signOffChecks, key: SignOff, otherwise: yes},
	{files: ".conform.y*ml", marks: "dco: true", key: SignOff, otherwise: yes},
	{files: ".gitlint", marks: "contrib-body-requires-signed-off-by", key: SignOff, otherwise: yes},
	{files: ".asf.y*ml", marks: "autolink_jira", key: TicketPattern, setting: "autolink_jira", read: ticketKeys},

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
	{files: ".changie.y*ml|.github/chronographer.y*ml|reno.y*ml", key: Changelog, otherwise: fragment},
	{
		files: "changelogs/config.y*ml|releasenotes/config.y*ml|.chloggen/config.y*ml",
		key:   Changelog, otherwise: fragment,
	},
	{files: danger, marks: "changelog", key: Changelog, otherwise: edit},
	{files: "beachball.config.*", key: Changelog, otherwise: fragment},
	{
		files: workflows, marks: "towncrier check|towncrier.check|chloggen|beachball",
		key: Changelog, otherwise: fragment,
	},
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
	{files: gitTown, marks: "squash-merge", key: MergeMethod, otherwise: squash},
	{files: gitVersion, key: WorkBranch, setting: "branches feature source-branches", read: firstBranch},
	{files: gitVersion, key: HotfixBase, setting: "branches hotfix source-branches", read: oneBranch},
	{files: gitVersion, marks: "hotfix", key: HotfixName, otherwise: "hotfix/*"},
	{files: danger, marks: "hotfix/", key: HotfixName, otherwise: "hotfix/*"},
	{files: workflows, marks: "hotfix", key: HotfixName, setting: "on branches", read: hotfixPattern},
	{files: workflows, marks: "pr-target-branch-action", key: WorkBranch, setting: "with change-to", read: oneBranch},
	{files: renovate, marks: "basebranches", key: WorkBranch, setting: "baseBranches", read: oneBranch},
	{files: renovate, marks: "basebranchpatterns", key: WorkBranch, setting: "baseBranchPatterns", read: oneBranch},
	{files: ".kodiak.toml", key: MergeMethod, setting: "merge method", read: mergeMethod},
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
	squash       = vcsconfig.Squash
)
