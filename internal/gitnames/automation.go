package gitnames

import (
	"slices"
	"strings"
)

// Many machine accounts are ordinary users to GitHub, and a clone has only their names and addresses.
var (
	// upkeepTools update dependencies or translations, make releases, or backport.
	upkeepTools = []string{
		"dependabot", "renovate", "renovatebot", "greenkeeper", "snyk", "imgbot", "mergify", "autoroll", "autoroller",
		"weblate", "crowdin", "transifex", "lokalise", "depfu", "patchback", "libraryupgrader",
	}
	// upkeepWords say the same of an account that is known to be a machine.
	upkeepWords = []string{
		"release", "releaser", "changeset", "backport", "cherry", "depend", "deps", "steward", "updat", "upgrad",
		"bump", "pyup", "whitesource", "pre-commit", "translat", "l10n", "meeseeks", "merge-queue",
	}
	machineWords = []string{
		"automation", "automated", "actions", "buildbot", "copybara", "circleci", "teamcity", "appveyor", "buildkite",
		"buildmaster", "codebuild", "cicd", "svc",
	}
	// machineWordsOrSurnames mark a machine unless they stand where a person's surname would.
	machineWordsOrSurnames = []string{"bors", "daemon", "pontoon"}
	machineNames           = []string{
		"ci", "jenkins", "jenkins ci", "travis ci", "travis ci user", "gitlab ci", "azure pipelines", "github action",
		"runner", "semantic-release", "scala steward", "scala-steward", "translatewiki.net", "mozilla pontoon",
	}
	surnamesEndingInBot = []string{"abbot", "talbot", "cabot", "chabot", "lebot", "barbot", "ribot"}
	surnameParticles    = []string{"de", "den", "der", "van", "le", "la", "du", "ten", "ter"}

	// agentNames are the accounts of coding agents, and the first folder of the branches that they make.
	agentNames = []string{
		"copilot", "claude", "codex", "cursor", "cursoragent", "devin", "jules", "openhands", "sweep", "codegen",
		"gemini", "junie", "kiro", "amazon-q-developer", "cursor agent", "claude code",
	}
	agentAddresses = []string{"noreply@anthropic.com", "cursoragent@cursor.com", "+copilot@users.noreply.github.com"}

	// toolPrefixes start the branches of dependency, release, backport, translation and merge queue tools.
	toolPrefixes = strings.Fields(`dependabot/ renovate/ depfu/ greenkeeper/ whitesource/ snyk-fix- snyk-upgrade-
		pre-commit-ci-update- changeset-release/ release-please-- release-plz- weblate- l10n_ mergify/ patchback/
		gh-readonly-queue/ gtmq_ trunk-merge/`)
)

// ConfigBranchStem is part of the name of every branch that carries a pull request of Branchwise's own.
const ConfigBranchStem = "branchwise-config"

// IsToolBranch reports whether a tool chose a branch's name. Tools often run under a person's account.
func IsToolBranch(branch string) bool {
	return slices.ContainsFunc(toolPrefixes, func(prefix string) bool { return strings.HasPrefix(branch, prefix) }) ||
		NamedByBackportBot(branch)
}

// IsAutomation reports whether an author's name or address is a machine's.
func IsAutomation(name, email string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	if isApp(name, email) || slices.Contains(machineNames, name) || strings.HasSuffix(name, "-ci") {
		return true
	}
	words := wordsOf(name)
	if hasAny(words, upkeepTools) || hasAny(words, machineWords) {
		return true
	}
	if endsInSurname(name, strings.ToLower(email)) {
		return false
	}
	return hasAny(words, machineWordsOrSurnames) || hasAny(words, []string{"bot", "robot"}) ||
		strings.HasSuffix(name, "bot") && !endsInAny(name, surnamesEndingInBot)
}

// endsInSurname recognises "Anna Bors" and "Jan de Bot", but not "Release Bot".
func endsInSurname(name, email string) bool {
	parts := strings.Fields(name)
	if len(parts) < 2 {
		return false
	}
	first, last := parts[0], parts[len(parts)-1]
	if last != "bot" && last != "robot" {
		return !hasAny(wordsOf(name), []string{"bot", "robot"})
	}
	mailbox, domain, _ := strings.Cut(email, "@")
	ownMailbox := len(parts) == 2 && mailbox == first && !strings.Contains(domain, first) && !namesUpkeep(first)
	return ownMailbox || slices.Contains(surnameParticles, parts[len(parts)-2])
}

// IsCodingAgent reports whether an author is a known coding agent, whose changes are like a person's.
// People are called Claude and Devin too, so a name counts only with an App's mark or an agent's address.
func IsCodingAgent(name, email string) bool {
	name, email = strings.ToLower(name), strings.ToLower(email)
	if name == "copilot" || endsInAny(email, agentAddresses) {
		return true
	}
	account := strings.TrimSuffix(name, "[bot]")
	return isApp(name, email) &&
		(slices.Contains(agentNames, account) || hasAny(wordsOf(account), agentNames))
}

// IsAgentBranch reports whether a coding agent's service chose the name, as in copilot/add-search.
func IsAgentBranch(branch string) bool {
	folder, _, nested := strings.Cut(strings.ToLower(branch), "/")
	return nested && slices.Contains(agentNames, folder)
}

// IsUpkeepBot reports whether an author is dependency, release, backport or translation automation.
// Its own settings choose its base, so a team's rules for changes do not apply to it.
func IsUpkeepBot(name, email string) bool {
	name = strings.ToLower(name)
	return IsAutomation(name, email) && !IsCodingAgent(name, email) &&
		(hasAny(wordsOf(name), upkeepTools) || namesUpkeep(name))
}

func namesUpkeep(name string) bool { return containsAny(name, upkeepWords...) }

func isApp(name, email string) bool {
	return strings.Contains(name, "[bot]") || strings.Contains(email, "[bot]")
}
