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
		{"Add an entry to ´CHANGELOG.md´.", "changelog=edit; changelog_path=CHANGELOG.md"},
		{"Add a file to ´./changes´ for each change.", "changelog=fragment; changelog_path=changes/"},
		{"Run ´pnpm changeset´.", "changelog=changeset"},
		{"No changelog entry is needed.", "changelog!=edit"},
		{"No changelog entry is needed for typos.", ""},
		{"Don't update the CHANGELOG or the version.", "changelog!=edit"},
		{"A maintainer updates the changelog.", "changelog!=edit"},
		{"## Releasing\n\nUpdate the changelog.", ""},
		{"Start the title with the Jira ticket, as in SHOP-123.", "ticket_pattern=SHOP; ticket_in=title"},
		{"Name the issue, such as CVE-2020, in the commit message.", ""},
		{"## Branch names\n\n- ´feat/NAME´\n- ´fix/NAME´, never ´bug/NAME´", "branch_prefixes=feat/,fix/"},
		{"## Branches\n\nUse ´<type>/<topic>´. Types are ´feature´ and ´chore´.",
			"branch_prefixes=feature/,chore/"},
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
