package stated_test

import "testing"

func TestWrittenRules(t *testing.T) {
	assertClaims(t, "CONTRIBUTING.md", [][2]string{
		{"We follow [Conventional Commits](https://example.com).", "commit_style=conventional"},
		{"Don't use conventional commits here.", "commit_style!=conventional"},
		{"Use ´git commit -s´.", "sign_off=yes"},
		{"All commits must be GPG-signed: use ´git commit -S´.", ""},
		{"We cannot merge commits without a Signed-off-by line.", "sign_off=yes"},
		{"All commits must be signed off.", "sign_off=yes"},
		{"You accept the DCO in a comment. A maintainer will sign off on your change.", ""},
		{"Name commits like ´feat(ui): add a menu´.", "commit_style=conventional"},
		{"Add an entry to ´CHANGELOG.md´.", "changelog=; changelog_path=CHANGELOG.md"},
		{"Add a file to ´./changes´, from which the changelog is generated.", "changelog=; changelog_path=changes/"},
		{"See ´CHANGELOG.md´ for past versions.", ""},
		{"No changelog entry is needed.", "changelog!="},
		{"No changelog entry is needed for typos.", ""},
		{"Don't update the CHANGELOG or the version.", "changelog!="},
		{"A maintainer updates the changelog.", "changelog!="},
		{"The changelog is generated from the titles.", "changelog!="},
		{"## Releasing\n\nUpdate the changelog.", ""},
		{"## Branch names\n\n- ´feat/NAME´\n- ´fix/NAME´, never ´bug/NAME´", "branch_prefixes=feat/,fix/"},
		{"On your branch, edit ´docs/index.md´ and ´test/´.", ""},
		{"Fixes are merged up into newer branches.", "backport_method=merge-up"},
		{"We previously merged upwards.", ""},
		{"Fixes are cherry-picked to the release branches.", "backport_method=cherry-pick"},
		{"Add the label ´backport-4.x´ and a bot opens the backport.",
			"backport_method=bot; backport_label=backport-{branch}"},
		{"Label it ´backport release/X.Y´.", "backport_label=backport {branch}"},
		{"Label it ´backport 14´.", ""},
	})
}

func TestAReadmeStatesRulesOnlyToContributors(t *testing.T) {
	assertClaims(t, "README.md", [][2]string{
		{"# Porter\n\nThis bot makes backports automatically, and checks Conventional Commits.", ""},
		{"# Porter\n\n## Contributing\n\nUse Conventional Commits.", "commit_style=conventional"},
	})
}
