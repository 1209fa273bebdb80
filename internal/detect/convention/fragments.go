package convention

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// fragmentName reads a file's name as a number, some words, a type and an extension, each of which may be missing.
// Eight digits are a date, which counts among the words.
var fragmentName = regexp.MustCompile(`^(?:([A-Z][A-Z0-9]+-)?(\d{1,7})([-_])?)?([^.\d][^.]*|\d{8}.*?)?` +
	`(?:\.([a-z_-]+))??(?:\.\d+)?(\.(?:md|rst|txt|ya?ml|json|toml|adoc))?$`)

// fragmentShape gives the shape of a file's name, and the number and the type in it.
func fragmentShape(name string) (shape, number, typed string) {
	parts := fragmentName.FindStringSubmatch(name)
	if parts == nil {
		return "", "", ""
	}
	if number, typed = parts[2], parts[5]; parts[1] != "" {
		shape = vcsconfig.TicketSlot + parts[3]
	} else if number != "" {
		shape = vcsconfig.NumberSlot + parts[3]
	}
	if parts[4] != "" {
		shape += vcsconfig.SummarySlot
	}
	if typed != "" {
		shape += "." + vcsconfig.TypeSlot
	}
	return shape + parts[6], number, typed
}

// changelogName finds how the files in a folder of fragments are named. Where it holds too few to tell,
// the tool's settings decide.
func (e Evidence) changelogName(changelog []Found) Found {
	const fewestFragments = 2
	if len(changelog) == 0 || changelog[0].Values == nil || isEdit(changelog[0].Values) {
		return Found{}
	}
	folder, claim := changelog[len(changelog)-1].Values[0], e.claim(stated.ChangelogName)
	found := Found{Key: stated.ChangelogName, Of: "changelog files"}
	uses, pulls := map[string]int{}, e.pullNumbers()
	var types []string
	var ofPulls Tally
	for _, name := range slices.DeleteFunc(e.namesIn(folder), isAboutFragments) {
		shape, number, typed := fragmentShape(name)
		uses[shape]++
		found.Tally.Total++
		types = append(types, typed)
		ofPulls.Add(pulls[number])
	}
	var shape string
	if len(uses) > 0 {
		shape = commonestFirst(uses)[0]
		found.Tally.Count = uses[shape]
	}
	if ofPulls.Share() < firmShare { // Then an issue's number does too.
		shape = strings.Replace(shape, vcsconfig.NumberSlot, vcsconfig.TicketSlot, 1)
	}
	switch {
	case claim == nil && !found.Tally.Habitual():
		return Found{}
	case claim != nil:
		settings := vcsconfig.Shape(claim.Values[0])
		types = append(types, settings.Types()...)
		if found.Tally.Count < fewestFragments || found.Tally.Share() <= majority {
			shape, found = settings.Plain(), Found{Key: claim.Key, Source: claim}
		}
	}
	types = slices.DeleteFunc(types, func(typed string) bool { return typed == "" })
	found.Values = []string{string(listingTypes(shape, types))}
	return found
}

// namesIn lists the files and folders that a folder has, or lately had.
func (e Evidence) namesIn(folder string) (names []string) {
	for _, file := range e.Snapshot.Paths {
		if dir, _ := path.Split(strings.TrimSuffix(file, "/")); dir == folder {
			names = append(names, file[len(dir):])
		}
	}
	for _, log := range e.Snapshot.Changelogs {
		if log.Path == folder {
			names = append(names, log.EarlierNames...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var versionPage = regexp.MustCompile(`^\D*\d+\.[\dx]`)

// isAboutFragments recognises what else such a folder holds: hidden files, a guide, settings, templates, folders,
// the pages of past versions, and the fragments that a + marks as having no number.
func isAboutFragments(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{"", "readme", "config", "pre"}, stem) || strings.Contains(stem, "template") ||
		strings.HasSuffix(name, "/") || name[0] == '+' || versionPage.MatchString(name)
}

// pullNumbers are the numbers of the pull requests that are known to have been merged.
func (e Evidence) pullNumbers() map[string]bool {
	numbers := map[string]bool{}
	for _, commit := range e.Snapshot.Commits {
		subject := gitnames.Subject(commit.Message)
		if at := strings.LastIndexByte(subject, '#'); at >= 0 {
			number, _, _ := strings.Cut(subject[at+1:], " ")
			numbers[strings.TrimSuffix(number, ")")] = true
		}
	}
	return numbers
}
