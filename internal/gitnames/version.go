package gitnames

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// maintenanceWords say that a numbered branch is kept up after its release.
	maintenanceWords = strings.Fields("release releases rel stable maintenance maint support lts ltm series")
	developWords     = strings.Fields("dev devel develop development")
	// lineWords can stand beside the number in the name of a version line.
	lineWords = slices.Concat(maintenanceWords, developWords,
		strings.Fields("hotfix branch version v x y z r main master next rc beta alpha patch"))

	digits      = regexp.MustCompile(`\d+`)
	underscored = anyOf(`^\D+\d{1,2}_\d{1,2}$`)
)

// kindOfNumbered classifies a lower-case name that has a digit.
func kindOfNumbered(name string) Kind {
	words := wordsOf(name)
	product := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains(lineWords, word)
	})
	dotted := HasSeveralNumbers(name)
	folder, _, inFolder := strings.Cut(name, "/")
	switch {
	case len(product) > 2 || hasAny(product, topicWords):
		return Topic
	case len(words) == 0 && !dotted && len(name) > 2: // the ticket 1234
		return Topic
	case len(words) == 1 && !dotted && slices.Contains([]string{"patch", "dev", "hotfix", "branch"}, words[0]):
		return Topic // patch-1, dev97
	case len(product) == 0:
		return Version
	case inFolder && !hasAny(wordsOf(folder), maintenanceWords): // octocat/release-1.2
		return Topic
	case len(product) == 1 && hasAny(words, maintenanceWords): // release/vault-1.21.x, acme-releases/41
		return Version
	case len(product) == 1 && strings.HasSuffix(name, ".x"):
		return Version
	case dotted || len(name)-len(strings.TrimRight(name, "0123456789")) <= 2 && len(VersionIn(name)) == 1 &&
		digits.MatchString(name[len(name)-1:]):
		return Numbered
	}
	return Topic
}

// HasSeveralNumbers recognises a version with a minor number: 3.5, or 3_5 from projects that began in CVS.
func HasSeveralNumbers(name string) bool {
	return strings.Contains(name, ".") || strings.Contains(name, "_") && underscored().MatchString(name)
}

var patchVersion = anyOf(`^(\D*\d+\.\d+)\.\d+$`)

// ParentLines lists the version lines that a branch may be named after: 6.8 for the release 6.8.1,
// and for the topics 6.8-faster and SHOP-12-6.8.
func ParentLines(branch string) (lines []string) {
	if m := patchVersion().FindStringSubmatch(branch); m != nil {
		return []string{m[1], m[1] + ".x"}
	}
	saysATopic := func(part string) bool {
		return slices.ContainsFunc(wordsOf(part), func(word string) bool { return !slices.Contains(lineWords, word) })
	}
	for i, r := range branch {
		if r != '-' && r != '_' {
			continue
		}
		before, after := branch[:i], branch[i+1:]
		if saysATopic(after) && KindOf(before) == Version {
			lines = append(lines, before)
		} else if saysATopic(before) && KindOf(after) == Version {
			lines = append(lines, after)
		}
	}
	return lines
}

// NamesMaintenance reports whether a numbered name also says that the branch is kept up: stable33, 2.x.
func NamesMaintenance(branch string) bool {
	return hasAny(wordsOf(branch), maintenanceWords) || strings.HasSuffix(branch, ".x")
}

// NamesDevelopment reports whether a name has a word such as dev in it: v2-dev, development/2.9.x.
func NamesDevelopment(branch string) bool { return hasAny(wordsOf(branch), developWords) }

// VersionIn lists the first four numbers in a name.
func VersionIn(name string) (version []int) {
	for _, part := range digits.FindAllString(name, 4) {
		n, _ := strconv.Atoi(part) // Too many digits give the largest number.
		version = append(version, n)
	}
	return version
}

// Family is a name without its numbers, which the lines of one project share: "release-N.N".
func Family(name string) string { return digits.ReplaceAllString(strings.TrimSuffix(name, ".x"), "N") }

// CompareLines orders branches as changes flow upward through them: 1.4, 1.5, 1.x, 1.next, 2.0, main.
// A number that a name leaves out stands for the newest.
func CompareLines(a, b string) int {
	return cmp.Or(slices.Compare(append(VersionIn(a), math.MaxInt), append(VersionIn(b), math.MaxInt)),
		strings.Count(a, "next")-strings.Count(b, "next"))
}

// NamesLaterVersion recognises the integration branches that some teams keep for their next major version.
func NamesLaterVersion(branch string) bool {
	return hasAny(wordsOf(branch), []string{"next", "vnext", "upcoming"})
}
