package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (c checker) changelog() *Finding {
	entry, asked := map[string]string{
		vcsconfig.Changeset:         "changeset",
		vcsconfig.ChangelogFragment: "changelog fragment",
		vcsconfig.ChangelogEdit:     "changelog entry",
	}[c.rules.Changelog]
	mayBeNoticed := c.isWork() && c.verdict.Kind != vcsconfig.Chore && c.verdict.Kind != vcsconfig.Docs
	if !asked || !mayBeNoticed || c.Push != nil || !slices.ContainsFunc(c.Files, isProductFile) ||
		slices.ContainsFunc(c.Files, c.isEntry) {
		return nil
	}
	fix := "If users will notice it, add one"
	if c.rules.ChangelogPath != "" {
		fix += " in " + code(c.rules.ChangelogPath)
	}
	return &Finding{Rule: "changelog", Message: "The change has no " + entry + ".", Fix: fix + "."}
}

// isEntry accepts the configured path in any folder, because each package of a monorepo may have its own.
func (c checker) isEntry(file string) bool {
	place, name := c.rules.ChangelogPath, strings.ToLower(path.Base(file))
	if c.rules.Changelog == vcsconfig.Changeset {
		if place = cmp.Or(place, ".changeset"); path.Ext(name) != ".md" {
			return false
		}
	}
	// A folder of entries also holds its tool's settings and instructions.
	stem, _, _ := strings.Cut(strings.TrimLeft(name, "_"), ".")
	if c.rules.Changelog != vcsconfig.ChangelogEdit && slices.Contains([]string{"", "readme", "template", "config"}, stem) {
		return false
	}
	if place == "" {
		return gitnames.IsChangelog(file)
	}
	return strings.Contains("/"+file+"/", path.Clean("/"+place)+"/")
}

// isProductFile leaves out documentation, tests and tools' settings.
func isProductFile(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return !strings.HasPrefix(file, ".") && !gitnames.IsDocs(file) && !slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"doc", "docs", "test", "tests", "testdata", "spec"}, word)
	})
}
