package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// This file chooses, by name alone, the files that both readers read. docs/security.md sums that up.

// Limits on the files that are read.
const (
	MaxFileSize  = 256 << 10
	maxTotalSize = 2 << 20
	// DocsDepth is how many levels of a documentation folder are listed, beyond those in Paths.
	DocsDepth       = 4
	maxDocsFolders  = 40 // where that listing starts
	maxNestedGuides = 10
	maxLinkedPages  = 8
	maxChangelogs   = 6
)

// ranking gives 0 for a file that is not wanted. Of the others, the lowest ranks are read first.
type ranking func(name fileName) int

// topFiles are the groups of files that are read from near the root.
var topFiles = []struct {
	rank  ranking
	limit int
}{
	{rankMainGuide, 14},
	{rankSettings, 20},
	{rankWorkflow, 16},
	{rankGuide, 10},
}

// fileName is a path in lower case, in parts.
type fileName struct {
	folder          string // empty, or ends in a slash
	base, stem, ext string
	capitals        bool // the name was written in capitals
}

func nameOf(file string) fileName {
	folder, written := path.Split(strings.TrimSuffix(file, "/"))
	base := strings.ToLower(written)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return fileName{strings.ToLower(folder), base, stem, base[len(stem):], written == strings.ToUpper(written)}
}

// isPage reports whether a file is prose. One with no extension may be a script, unless it is named like HACKING.
func (n fileName) isPage() bool {
	return n.ext == "" && n.capitals ||
		oneOf(n.ext, ".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc", ".asciidoc", ".txt")
}

// rankMainGuide picks what a contributor or an agent reads first, from the places where GitHub and agents look.
func rankMainGuide(n fileName) int {
	switch usual := oneOf(n.folder, "", ".github/", "docs/", "doc/"); {
	case n.folder == "" && oneOf(n.base, ".cursorrules", ".windsurfrules", ".clinerules"):
		return 2
	case !n.isPage():
		return 0
	case usual && oneOf(n.stem, "contributing", "pull_request_template"),
		oneOf(n.folder, "", ".github/") && n.stem == "readme":
		return 1
	case oneOf(n.folder, "", ".github/", ".claude/", ".gemini/", ".junie/") &&
		oneOf(n.stem, "agents", "agents.override", "agent", "claude", "gemini", "copilot-instructions", "guidelines"):
		return 2
	case strings.HasSuffix(n.folder, "pull_request_template/"):
		return 3
	}
	return 0
}

// rankGuide picks the pages on contributing, branching, releasing and development.
func rankGuide(n fileName) int {
	if !n.isPage() || strings.Count(n.folder, "/") > 1 && !inDocs(n.folder) || isSkipped(n.folder) ||
		containsAny(n.stem, "notes", "contributors", "maintainers", "announce") || namesVersion(n.stem) {
		return 0
	}
	words := strings.FieldsFunc(n.stem, func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	parent := path.Base(n.folder)
	switch opening := oneOf(n.stem, "index", "_index", "readme", "overview", "guidelines", "guide"); {
	case containsAny(n.stem, "contribut", "branch", "backport", "gitflow", "hotfix", "hacking"),
		containsAny(strings.Join(words, ""), "pullrequest", "cherrypick"),
		slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "git", "pr", "prs") }),
		opening && containsAny(parent, "contribut"):
		return 1
	case containsAny(n.stem, "releas", "develop", "commit", "maintain", "maintenance", "versioning", "convention"),
		opening && (containsAny(parent, "develop", "releas") || parent == "dev"):
		return 2
	case containsAny(n.stem, "workflow", "submit", "patches"), containsAny(parent, "contribut"),
		oneOf(n.stem, "deploy", "deploying", "deployment", "dev"), opening && oneOf(n.folder, "docs/", "doc/"):
		return 3
	}
	return 0
}

// rankSettings picks the settings of the tools that enforce a rule or follow one.
func rankSettings(n fileName) int {
	if oneOf(n.folder+n.base, ".changeset/config.json", ".husky/commit-msg", ".githooks/commit-msg",
		"changelogs/config.yaml", "releasenotes/config.yaml", ".chloggen/config.yaml", ".mergify/config.yml") {
		return 1
	}
	if !oneOf(n.folder, "", ".github/", ".config/") || n.isPage() {
		return 0
	}
	tool, _, _ := strings.Cut(strings.TrimPrefix(n.base, "."), ".")
	switch {
	case oneOf(tool,
		// Commit messages, titles and sign-off
		"commitlint", "commitlintrc", "gitlint", "cz", "czrc", "cog", "committed", "conform", "semantic", "dco",
		"pre-commit-config", "lefthook", "dangerfile",
		// Changelogs and releases
		"towncrier", "changie", "chronographer", "reno", "beachball", "releaserc", "versionrc", "release-please-config",
		// Backports, branches and merges
		"patchback", "cherry-pick-bot", "mergify", "gitversion", "git-town", "git-branches",
		// Dependency updates
		"dependabot", "renovate", "renovaterc"):
		return 1
	case n.folder == "" && (oneOf(n.base, "package.json", "pyproject.toml") || strings.HasPrefix(n.base, "release.config.")):
		return 2
	}
	return 0
}

// rankWorkflow picks the GitHub Actions workflows whose names suggest a check on pull requests, a backport
// or a release.
func rankWorkflow(n fileName) int {
	if n.folder != ".github/workflows/" || !oneOf(n.ext, ".yml", ".yaml") {
		return 0
	}
	words := strings.FieldsFunc(n.stem, func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	switch {
	case containsAny(n.stem, "backport", "cherry", "title", "commit", "semantic", "conventional", "dco", "sign",
		"change", "news", "towncrier", "branch", "target", "hotfix", "gitflow", "merge", "upmerg", "label"):
		return 1
	case containsAny(n.stem, "pull", "guard", "enforce", "prevent", "block", "protect", "restrict", "policy", "promot"),
		slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "pr", "prs", "base", "sync") }):
		return 2
	case oneOf(n.stem, "ci", "main", "lint", "check", "checks", "validate", "verify", "release", "deploy", "build"),
		containsAny(n.stem, "milestone", "automatic-release"):
		return 3
	}
	return 0
}

// inDocs reports whether a folder is, or lies in, one for documentation or for agents' rules.
func inDocs(folder string) bool {
	parts := strings.Split(strings.ToLower(folder), "/")
	if len(parts) > 1 && slices.Contains(ParentFolders, parts[0]) && parts[0] != ".github" {
		parts = parts[1:]
	}
	top := strings.TrimRight(parts[0], "0123456789")
	return containsAny(top, "docs", "documentation", "website", "contribut", "handbook") ||
		oneOf(top, "doc", "site", "www", "wiki", "guide", "guides", "book", "manual", "community", "development",
			".github", ".cursor", ".claude", ".windsurf")
}

// isSkipped reports whether a folder holds others' code, examples, old versions, translations or no prose.
func isSkipped(folder string) bool {
	for part := range strings.SplitSeq(strings.ToLower(folder), "/") {
		if namesVersion(part) || oneOf(strings.TrimLeft(part, "_"),
			"vendor", "third_party", "node_modules", "test", "tests", "testdata", "fixtures", "examples", "samples",
			"templates", "issue_template", "skills", "commands", "blog", "posts", "news", "announce", "archive",
			"versioned_docs", "i18n", "locale", "locales", "translations", "api", "reference", "static", "public",
			"requirements", "assets", "images", "img", "css", "components", "release-notes", "releasenotes",
			"changelog", "changes", ".changeset", "changelog.d", "newsfragments") {
			return true
		}
	}
	return false
}

// namesVersion finds a digit, a dot and a digit or an x, as in release-2.1.
func namesVersion(name string) bool {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for i := 1; i+1 < len(name); i++ {
		if name[i] == '.' && isDigit(name[i-1]) && (isDigit(name[i+1]) || name[i+1] == 'x') {
			return true
		}
	}
	return false
}

// mentionedPages lists, in order, the paths that a main guide may mean by the pages that it names. Taking every
// word that ends like a page covers links, includes and imports in all the formats. Only the README's lines on
// contributing count, because most of its links are about the product.
func mentionedPages(guide File) []string {
	name := nameOf(guide.Path)
	if rankMainGuide(name) == 0 {
		return nil
	}
	var paths []string
	for line := range strings.Lines(guide.Text) {
		if !containsAny(line, ".md", ".rst", ".adoc", ".txt") || name.stem == "readme" &&
			!containsAny(strings.ToLower(line),
				"contribut", "develop", "branch", "releas", "pull request", "workflow") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
			return strings.ContainsRune(" \t\n()[]<>\"'`*#?@:,;=|", r)
		}) {
			word = strings.TrimRight(word, ".")
			if _, inRepository, isURL := strings.Cut(word, "/blob/"); isURL {
				_, word, _ = strings.Cut(inRepository, "/") // drops the branch
			}
			if n := nameOf(word); n.ext != "" && n.isPage() && !isChangelog(n) &&
				!containsAny(n.stem, "licen", "conduct", "security", "requirements") {
				paths = append(paths, path.Join(path.Dir(guide.Path), word), path.Join(".", word))
			}
		}
	}
	return paths
}

// choose picks files by their rank.
func choose(entries []Entry, limit int, rank ranking) []Entry {
	return bestRanked(entries, limit, func(entry Entry) int {
		if !entry.hasText() {
			return 0
		}
		return rank(nameOf(entry.Path))
	})
}

// bestRanked keeps the entries of the lowest ranks above 0. Within a rank, those nearest the root come first.
func bestRanked(entries []Entry, limit int, rank func(Entry) int) []Entry {
	ranks := map[string]int{}
	var chosen []Entry
	for _, entry := range entries {
		if r := rank(entry); r > 0 {
			chosen, ranks[entry.Path] = append(chosen, entry), r
		}
	}
	slices.SortFunc(chosen, func(a, b Entry) int {
		return cmp.Or(ranks[a.Path]-ranks[b.Path], depth(a.Path)-depth(b.Path), strings.Compare(a.Path, b.Path))
	})
	return chosen[:min(len(chosen), limit)]
}

func depth(file string) int { return strings.Count(file, "/") }

func oneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
