package check

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	touchesProduct, hasEntry := false, false
	for file, remains := range c.Files {
		touchesProduct, hasEntry = touchesProduct || isProductFile(file), hasEntry || remains && c.isEntry(file)
	}
	if !asked || !mayBeNoticed || c.Push != nil || !touchesProduct || hasEntry {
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
	isSetting := slices.Contains([]string{"", "readme", "template", "config"}, stem)
	if isSetting && c.rules.Changelog != vcsconfig.ChangelogEdit {
		return false
	}
	if place == "" {
		return gitnames.IsChangelog(file)
	}
	return strings.Contains("/"+file+"/", path.Clean("/"+place)+"/")
}

// testFile is where test frameworks look: in their folders, and for names such as a_test.go, a.spec.js or ATest.java.
var testFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:(^|/)(tests?|__tests__|testdata|e2e|docs?)/|^spec/)|` +
		`(^|/)(test_[^/]+|conftest\.py)$|([._](test|spec|cy)|Tests?)\.\w+$`)
})

// isProductFile leaves out documentation, tests and tools' settings.
func isProductFile(file string) bool {
	return !strings.HasPrefix(file, ".") && !gitnames.IsDocs(file) && !testFile().MatchString(file)
}
