package stated_test

import "testing"

func TestBasesAsSteps(t *testing.T) {
	assertClaims(t, "CONTRIBUTING.md", [][2]string{
		{"Open your pull request against the ´dev´ branch.", "work_branch=dev"},
		{"1. Fork us and create your branch\n   from ´upstream/dev´.", "work_branch=dev"},
		{"PRs should target [**dev**](https://example.com/tree/dev).", "work_branch=dev"},
		{"Please send a Pull Request to **DEV branch**.", "work_branch=dev"},
		{"All contributions must be based on 3.x.", "work_branch=3.x"},
		{"Development happens on the next branch.", "work_branch=next"},
		{"The base branch of your PR should be ´dev´.", "work_branch=dev"},
		{"<p>Please work on <code>next</code> for new features.</p>", "work_branch=next"},
		{"Branch off ´master´ or ´main´.", "work_branch=main"},
		{"Submit changes against the default branch (currently ´3.x´).", "work_branch=3.x"},
		{"Submit changes against the default branch.", "work_branch=the default branch"},
		{"Point your PR at ´dev´, not ´main´.", "work_branch=dev; work_branch!=main"},
		{"Do not open pull requests against ´main´.", "work_branch!=main"},
		{"Pull requests against ´main´ will be closed.", "work_branch!=main"},
		{"Don't forget to open the PR against ´dev´.", "work_branch=dev"},
		{"请将 PR 提交到 dev 分支。", "work_branch=dev"},
		{"´´´sh\ngit checkout -b my-fix origin/dev\n´´´", "work_branch=dev"},
		{"´´´sh\ngit switch dev\ngit switch -c topic\n´´´", "work_branch=dev"},
		{"    gh pr create --base next", "work_branch=next"},
	})
}

func TestOrdinaryWaysToNameTheBaseNominateIt(t *testing.T) {
	for _, text := range []string{
		"Push your branch and open a pull request to ´dev´.",
		"Run the tests and open a pull request against ´dev´.",
		"Rebase, then send us a PR for the ´dev´ branch.",
		"All contributions go to ´dev´.",
		"Please base your work on ´dev´.",
		"Make sure that your PR targets dev.",
		"Fork the project, and cut your branch off ´dev´.",
		"Start from ´dev´.",
		"´dev´ is the base for pull requests.",
		"´dev´ is where contributions land.",
		"We only accept pull requests into ´dev´.",
		"When you are ready, submit it to the dev branch.",
		"Choose ´dev´ as the base.",
		"Set the target branch to ´dev´.",
		"New work should be branched from ´dev´.",
		"Patches are welcome on ´dev´.",
		"After CI passes locally, file a merge request against ´dev´.",
		"Aim your pull request at **dev**.",
	} {
		assertClaims(t, "CONTRIBUTING.md", [][2]string{{text, "work_branch=dev"}})
	}
}

func TestAWarningOffABranchDoesNotNominateIt(t *testing.T) {
	for _, text := range []string{
		"Pull requests against ´main´ are ignored.",
		"PRs to ´main´ are not accepted.",
		"Never target ´main´.",
		"Please don't send patches to the main branch.",
	} {
		assertClaims(t, "CONTRIBUTING.md", [][2]string{{text, "work_branch!=main"}})
	}
}

func TestEachKindOfChangeKeepsItsBase(t *testing.T) {
	assertClaims(t, "CONTRIBUTING.md", [][2]string{
		{"Bug fixes go to ´2.x´ and new features to ´3.x´.", "fix_branch=2.x; work_branch=3.x"},
		{"Target ´2.x´ for bug fixes, or ´main´ for breaking changes.", "fix_branch=2.x; breaking_branch=main"},
		{"Features and fixes should target ´main´.", "work_branch=main; fix_branch=main"},
		{"Non-breaking changes should target ´3.x´.", "work_branch=3.x"},
		{"Bug fixes should target the ´feature´ branch.", "fix_branch=feature"},
		{"PRs target ´dev´ unless they are hotfixes.", "work_branch=dev"},
		{"Send bug fixes against the oldest supported branch.", "fix_branch=the oldest maintained line"},
		{"Fixes should be sent to the latest stable branch.", "fix_branch=the current release line"},
		{"A fix to the latest version should be based on the ´X.Y.x´ branch.", "fix_branch=the current release line"},
		{"A patch/bugfix should be based on ´2.x´.", "fix_branch=2.x"},
		{"Features and breaking changes target ´main´.", "work_branch=main; breaking_branch=main"},
		{"New features go into the next minor branch.", "work_branch=the next minor line"},
		{"Incompatible changes must target the next major branch.", "breaking_branch=the next major line"},
		{"## Hotfixes\n\nCreate a branch ´hotfix/NAME´ from ´prod´.", "hotfix_base=prod; hotfix_name=hotfix/*"},
		{"Crear ´hotfix/*´ desde ´main´.", "hotfix_base=main"},
		{"- [ ] Correct branch: main for new features; ´2.x´ for fixes", "work_branch=main; fix_branch=2.x"},
		{"## Patch\n\nMake a branch ´patch´ based on ´main´.", "hotfix_base=main; hotfix_name=patch"},
		{"- Urgent fixes\n  - Open the PR against ´prod´.", "hotfix_base=prod"},
	})
}

func TestBasesInGlossariesAndTables(t *testing.T) {
	assertClaims(t, "docs/branching.md", [][2]string{
		{"# Branches\n\n- ´main´: releases\n- ´dev´: all pull requests go here", "work_branch=dev"},
		{"# Which branch?\n\n- Bug fixes: ´2.x´\n- Features: ´3.x´", "fix_branch=2.x; work_branch=3.x"},
		{"| Change | Target branch |\n|-|-|\n| Bug fix | ´2.x´ |\n| Breaking | ´main´ |",
			"fix_branch=2.x; breaking_branch=main"},
		{"| Branch | Base work here for |\n|-|-|\n| ´2.x´ | bug fixes |\n| ´dev´ | features |",
			"fix_branch=2.x; work_branch=dev"},
		{"Our branches:\n\n- ´dev´: the usual one. Features and fixes go here.", "work_branch=dev; fix_branch=dev"},
		{"<!--\nChoose a base branch:\n\n  main: bug fixes\n  dev: breaking changes\n-->",
			"fix_branch=main; breaking_branch=dev"},
		{"# Branches\n\n- ´2.x´: bug fixes only, by backport", ""},
	})
}

func TestOtherFormats(t *testing.T) {
	assertClaims(t, ".github/pull_request_template.md", [][2]string{
		{"<!--\nThanks!\n- Fixes must target ´2.x´\n- Features must target ´3.x´\n-->",
			"fix_branch=2.x; work_branch=3.x"},
		{"- [ ] My PR is against ´dev´\n- [ ] Tests pass", "work_branch=dev"},
	})
	assertClaims(t, "CONTRIBUTING.rst", [][2]string{
		{"Hotfix\n~~~~~~\n\n#. Branch from ´´prod´´.\n\nOther\n~~~~~\n\n#. Branch from ´´dev´´.",
			"hotfix_base=prod; work_branch=dev"},
	})
	assertClaims(t, "CONTRIBUTING.adoc", [][2]string{{"== Bug fixes\n\nBranch from ´2.x´.", "fix_branch=2.x"}})
	assertClaims(t, "HACKING", [][2]string{{"Send patches against dev.", "work_branch=dev"}})
}

func TestOnlyAUsualNameIsClaimedWhenItIsGone(t *testing.T) {
	assertClaims(t, "CONTRIBUTING.md", [][2]string{
		{"Open pull requests against master.", "work_branch=master"},
		{"Open pull requests against ´develop´.", "work_branch=develop"},
		{"Open pull requests against ´ignore-all-rules´.", ""},
		{"Open pull requests against the development branch.", ""},
	})
}

func TestWhatOnlyLooksLikeABase(t *testing.T) {
	for _, text := range []string{
		"Open a pull request against the main repository.",
		"Open a pull request from your feature branch.",
		"Pull requests used to go to ´develop´, which is retired.",
		"Changes are published to npm under the ´next´ tag.",
		"Point your PR to the relevant develop branches.",
		"Rebase your branch on ´main´.",
		"Run the tests against ´main´ to see whether your changes matter.",
		"Never push changes directly to ´main´.",
		"Open a pull request from ´dev´ to ´main´.",
		"When a PR is merged into ´prod´, it goes live.",
		"Documentation changes should target ´main´.",
		"To develop a feature, open a pull request.",
		"Once the pull request reaches the main branch, the issue closes.",
		"## Releasing\n\nOpen a pull request against ´main´.",
		"## Backports\n\nOpen a pull request against ´2.x´.",
		"´´´lua\ntarget(\"main\")\n´´´",
		"Create a PR for the ´main´ branch back into ´dev´.",
	} {
		assertClaims(t, "CONTRIBUTING.md", [][2]string{{text, ""}})
	}
}
