package gitnames

import (
	"path"
	"slices"
	"strings"
)

var (
	pageExtensions = strings.Fields(".md .markdown .mdx .rst .adoc .asciidoc")
	changelogNames = strings.Fields(`changes change changeset changesets history news newsfragments releasenotes
		relnotes whatsnew unreleased chloggen upcomingreleasenotes`)
	// Package managers and build tools keep a project's version in these.
	manifests = strings.Fields(`package.json lerna.json composer.json manifest.json deno.json cargo.toml
		pyproject.toml setup.py setup.cfg pom.xml build.gradle build.gradle.kts gradle.properties pubspec.yaml mix.exs
		chart.yaml description citation.cff directory.build.props .release-please-manifest.json go.sum`)
	manifestEndings = strings.Fields(".lock -lock.json -lock.yaml .lockb .gemspec .podspec .nuspec .csproj")
)

// IsDocs reports whether a path is documentation: a page, or anything in a folder of docs at the top.
func IsDocs(file string) bool {
	file = strings.ToLower(file)
	return slices.Contains(pageExtensions, path.Ext(file)) || strings.HasPrefix(file, "docs/") ||
		strings.HasPrefix(file, "doc/") || slices.Contains([]string{"readme", "license", "licence"}, stemOf(file))
}

// NamesChangelog reports whether a file or a folder has one of the usual names for a changelog or its fragments.
func NamesChangelog(name string) bool {
	stem := stemOf(strings.ToLower(name))
	return strings.HasPrefix(stem, "changelog") || slices.Contains(changelogNames, stem)
}

// IsChangelog reports whether a path is a changelog or a fragment of one. Source code never is.
func IsChangelog(file string) bool {
	notCode := slices.Concat(pageExtensions, []string{"", ".txt", ".yml", ".yaml"})
	return slices.Contains(notCode, strings.ToLower(path.Ext(file))) &&
		slices.ContainsFunc(strings.Split(file, "/"), NamesChangelog)
}

// IsReleaseFile reports whether a path is one that a release edits: a version, a changelog or a lock file.
func IsReleaseFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	return stemOf(name) == "version" || slices.Contains(manifests, name) || endsInAny(name, manifestEndings) ||
		IsChangelog(file)
}

// stemOf is a name without its extensions and separators: releasenotes for .release-notes.md.
func stemOf(name string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return strings.ReplaceAll(strings.ReplaceAll(stem, "-", ""), "_", "")
}
