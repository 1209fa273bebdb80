package stated_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func workflow(step string) string {
	return "on:\n  pull_request:\n    branches: [main]\njobs:\n  check:\n    steps:\n      - " + step + "\n"
}

func labelCheck(step string) string {
	return strings.Replace(workflow(step), "branches: [main]", "types: [opened, labeled]", 1)
}

func TestToolsSettings(t *testing.T) {
	const (
		check        = ".github/workflows/pr.yml"
		conventional = "commit_style=conventional"
		usualName    = "changelog_name={ticket}.{type=feature,bugfix,doc,removal,misc}.rst"
		dependabot   = "updates:\n- {package-ecosystem: npm, target-branch: dev}\n"
	)
	for _, c := range [][3]string{
		{".commitlintrc", `{"rules": {"type-enum": [2, "always", ["feat", "i18n"]]}}`,
			conventional + "; commit_types=feat,i18n"},
		{".commitlintrc.json", "// Ours\n{/* caf\ufffd */ \"rules\": {\"type-enum\": [2, \"always\", [\"feat\",]]}}",
			conventional + "; commit_types=feat"},
		{".commitlintrc.yml", "# caf\ufffd\nrules:\n  type-enum: [2, always, [feat]]",
			conventional + "; commit_types=feat"},
		{"commitlint.config.js", "export default {rules: {'type-enum': [2, 'always', [\n'feat', // new\n'fix',\n]]}}",
			conventional + "; commit_types=feat,fix"},
		{"commitlint.config.js", "export default {rules: {'type-enum': [2, 'always', ['feat', ...more]]}}",
			conventional},
		{".commitlintrc.yml", "rules:\n  type-enum: [0, always, [feat]]", conventional},
		{"package.json", `{"name": "shop"}`, ""},
		{".cz.toml", "[tool.commitizen]\nname = 'cz_conventional_commits'", conventional},
		{check, workflow("uses: amannn/action-semantic-pull-request@v5\n        with: {types: \"feat\\nfix\"}"),
			conventional + "; commit_types=feat,fix"},
		{check, workflow("run: make # uses: wagoid/commitlint-github-action"), ""},
		{".gitlint", "contrib=contrib-title-conventional-commits,contrib-body-requires-signed-off-by",
			conventional + "; sign_off=yes"},
		{check, workflow("uses: tim-actions/dco@v1"), "sign_off=yes"},
		{".github/dco.yml", "require: {members: false}", "sign_off=yes"},
		{".changeset/config.json", "{}", "changelog=changeset; changelog_name={summary}.md"},
		{"pyproject.toml", "[tool.towncrier]\ndirectory = 'docs/news'\n[[tool.towncrier.type]]\ndirectory = 'fix'",
			"changelog=fragment; changelog_path=docs/news/; changelog_name={ticket}.{type=fix}.rst"},
		{"towncrier.toml", "# caf\ufffd\n[tool.towncrier]\ndirectory = 'changes'",
			"changelog=fragment; changelog_path=changes/; " + usualName},
		{"towncrier.toml", "[tool.towncrier]\ndirectory = '../elsewhere'", "changelog=fragment; " + usualName},
		{"towncrier.toml", "[tool.towncrier]\nfilename = 'NEWS.md'\n[tool.towncrier.fragment.feat]\nname = 'New'",
			"changelog=fragment; changelog_name={ticket}.{type=feat}.md"},
		{check, labelCheck("uses: a/required-labels@v5\n        with: {count: 1, labels: 'type: bug, kind/.*'}"),
			"required_labels=type: bug,kind/*"},
		{check, labelCheck("uses: a/required-labels@v5\n        with: {count: 0, labels: blocked}"), ""},
		{check, labelCheck("uses: a/label-checker@v1\n        with: {none_of: blocked, one_of: 'major,minor'}"),
			"required_labels=major,minor"},
		{check, labelCheck("uses: a/verify-pr-label@v1\n        with: {invalid-labels: blocked}"), ""},
		{check, labelCheck("uses: a/add-labels@v1\n        with: {labels: new}"), ""},
		{check, labelCheck(`run: if (!pr.labels.find(l => l.name.startsWith("port"))) process.exit(1)`),
			"required_labels=port*"},
		{check, labelCheck(`run: ok = labels.includes("semver"); if (!ok) { core.setFailed() }`),
			"required_labels=semver"},
		{check, labelCheck(`run: if (labels.includes("blocked")) process.exit(1)`), ""},
		{check, labelCheck(`run: if (!labels.includes("no-news") && !hasNews) process.exit(1)`), ""},
		{check, workflow("uses: korthout/backport-action@v3"), "backport_method=bot; backport_label=backport {branch}"},
		{check, workflow("uses: korthout/backport-action@v3\n        with: {label_pattern: '^backport/(.+)$'}"),
			"backport_method=bot; backport_label=backport/{branch}"},
		{".github/patchback.yml", "backport_label_prefix: 'backport '",
			"backport_method=bot; backport_label=backport {branch}"},
		{".github/patchback.yml", "target_branch_prefix: stable-", "backport_method=bot"},
		{".mergify.yml", "rules:\n- conditions: [label=backport-2.x]\n  actions:\n    backport: {branches: [2.x]}",
			"backport_method=bot; backport_label=backport-{branch}"},
		{".github/workflows/merge-up.yml", workflow("uses: acme/merge-up@v1"), "backport_method=merge-up"},
		{".git-town.toml", "[branches]\nmain = 'dev'", "work_branch=dev"},
		{"GitVersion.yml", "branches:\n  feature: {source-branches: [dev, main]}\n  hotfix: {source-branches: [main]}",
			"work_branch=dev; hotfix_base=main; hotfix_name=hotfix/*"},
		{".github/dependabot.yml", dependabot, "work_branch=dev"},
		{".github/dependabot.yml", dependabot + "- {package-ecosystem: npm}", ""},
		{"renovate.json", `{"baseBranches": ["main", "2.x"]}`, ""},
		{"renovate.json", `{"baseBranches": ["gone"]}`, ""},
		{"renovate.json", `{"baseBranches": ["dev"`, ""},
		{check, workflow(`run: test "$GITHUB_HEAD_REF" = dev || [[ $GITHUB_HEAD_REF = hotfix/* ]] || exit 1`),
			"work_branch=dev; work_branch!=main; hotfix_base=main; hotfix_name=hotfix/*"},
		{check, "on:\n  push:\n    branches: [main, 'hotfix/**']", "hotfix_name=hotfix/*"},
		{"Dangerfile", "warn('Add a line') unless git.modified_files.include?('CHANGELOG.md')", "changelog=edit"},
		{check, workflow("run: make dev || exit 1"), ""},
	} {
		assert.Equal(t, c[2], claimed(c[0], c[1]), "%s:\n%s", c[0], c[1])
	}
}
