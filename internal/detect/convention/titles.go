package convention

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// A title is read as some labels, a summary and an ending. Each pattern's group is the part that varies.
var (
	labels = []struct {
		slot    string
		pattern *regexp.Regexp
	}{
		{vcsconfig.TicketSlot,
			regexp.MustCompile(`^[\[(]?(?:[\w/-]*[#/]|[A-Z]{2,})??(` +
				vcsconfig.TicketPattern + `)[\])]?(?::| [-|])? ?`)},
		{vcsconfig.TypeSlot, regexp.MustCompile(`^(` + vcsconfig.EmojiPattern + `) ?`)},
		{vcsconfig.TypeSlot, regexp.MustCompile(`^[\[(]?([\pL/]+)(?:[\])]:? ?|: | - |\(| #)`)},
		{vcsconfig.TypeSlot, regexp.MustCompile(`^([A-Z]{2,}) `)},
		{vcsconfig.ScopeSlot, regexp.MustCompile(`^[\[(]?(` + vcsconfig.ScopePattern + `)(?:[\])]:? ?|: )`)},
	}
	ending         = regexp.MustCompile(`(?: [\[(]#?(` + vcsconfig.TicketPattern + `)[\])]|\.)$`)
	startsWithWord = regexp.MustCompile(`^[\[(]?\w+\W+\{summary`)
	pullNumber     = regexp.MustCompile(` \(#\d+\)$`)
)

// shapesOf lists the shapes that a title can be read in, each with what then stands for its type.
func shapesOf(title string) map[string]string {
	shapes := map[string]string{}
	var read func(shape, rest, typed string)
	read = func(shape, rest, typed string) {
		summaries := []string{vcsconfig.SummarySlot}
		if strings.HasSuffix(shape, ": ") && !strings.Contains(shape, vcsconfig.TicketSlot) {
			summaries = append(summaries, vcsconfig.CapitalSlot) // Elsewhere a plan writes a capital anyway.
		}
		for _, summary := range summaries {
			shapes[shape+summary] = typed
			if at := ending.FindStringSubmatchIndex(rest); at != nil {
				shapes[shape+summary+withSlot(rest, at, vcsconfig.TicketSlot)] = typed
			}
		}
		for _, label := range labels {
			at := label.pattern.FindStringSubmatchIndex(rest)
			if at == nil || strings.Contains(shape, label.slot) {
				continue
			}
			next := typed
			if label.slot == vcsconfig.TypeSlot {
				next = rest[at[2]:at[3]]
			}
			read(shape+withSlot(rest, at, label.slot), rest[at[1]:], next)
			if label.slot == vcsconfig.ScopeSlot && shape == "" { // It may be the same in every title.
				shapes[rest[:at[1]]+vcsconfig.SummarySlot] = ""
			}
		}
	}
	read("", title, "")
	return shapes
}

// withSlot is the text of a match, with a slot in place of its group.
func withSlot(text string, at []int, slot string) string {
	if at[2] < 0 {
		return text[at[0]:at[1]]
	}
	return text[at[0]:at[2]] + slot + text[at[3]:at[1]]
}

// Titles are those of the latest pull requests, or where few are known, the subjects of the latest changes.
func Titles(changes []history.Landing) (titles []string) {
	onlyPulls := history.Count(changes, func(change history.Landing) bool { return change.Titled }) >= fewestToJudge
	for _, change := range changes {
		if (change.Titled || !onlyPulls) && !gitnames.WrittenByGit(change.Title) && len(titles) < sampleSize {
			titles = append(titles, pullNumber.ReplaceAllString(change.Title, ""))
		}
	}
	return titles
}

// titleFormat finds the most exact shape that the titles firmly keep to.
func (e Evidence) titleFormat(conventional bool) Found {
	titles := Titles(e.Everyday)
	types := map[string][]string{} // by shape, with an entry for each title that has it
	for _, title := range titles {
		for shape, typed := range shapesOf(title) {
			types[shape] = append(types[shape], typed)
		}
	}
	for _, plain := range slices.SortedFunc(maps.Keys(types), mostExactFirst) {
		// Some work has no ticket, so a part of the titles shows where one goes.
		if len(types[plain]) < fewestToJudge || conventional && startsWithWord.MatchString(plain) ||
			plain == vcsconfig.SummarySlot {
			continue
		}
		shape, typed := e.withTypes(plain, types[plain])
		if tally := fitting(shape, titles); typed && tally.Firm() {
			if conventional && shape == "{type}: {summary}" { // commit_style has said it.
				break
			}
			return Found{Key: vcsconfig.TitleFormatKey, Values: []string{string(shape)}, Tally: tally, Of: "titles"}
		}
	}
	return Found{}
}

// mostExactFirst puts first a fixed word, then more slots, then slots that accept less, and then the longer shape.
func mostExactFirst(a, b string) int {
	more := func(part string) int { return strings.Count(b, part) - strings.Count(a, part) }
	fixedWord := func(shape string) int { return len(startsWithWord.FindAllString(shape, 1)) }
	return cmp.Or(fixedWord(b)-fixedWord(a), more("{"), more(vcsconfig.TicketSlot), more(vcsconfig.TypeSlot),
		len(b)-len(a), cmp.Compare(a, b))
}

func fitting(shape vcsconfig.Shape, titles []string) (tally Tally) {
	test := shape.TitleTest()
	for _, title := range titles {
		if fits, applies := test(title); applies {
			tally.Add(fits)
		}
	}
	return tally
}

// withTypes lists in a shape the types that were seen in its slot, unless they are those of Conventional Commits.
// It gives false if they are no types, but the names of parts of the project.
func (e Evidence) withTypes(plain string, seen []string) (vcsconfig.Shape, bool) {
	if !strings.Contains(plain, vcsconfig.TypeSlot) {
		return vcsconfig.Shape(plain), true
	}
	known := gitnames.UsualTypes
	if claim := e.claim(stated.CommitTypes); claim != nil {
		known = slices.Concat(known, claim.Values)
	}
	var usual, kinds Tally
	for _, typed := range seen {
		usual.Add(slices.Contains(known, typed))
		kinds.Add(vcsconfig.NamesKind(typed))
	}
	if usual.Habitual() {
		return vcsconfig.Shape(plain), true
	}
	// A set of types has one for fixes. Some titles start with "fix" anywhere, but not in capitals or before a number.
	all := strings.Join(seen, "")
	return listingTypes(plain, seen), vcsconfig.Fix.Among(seen) != "" &&
		(kinds.Share() >= majority || all == strings.ToUpper(all) || strings.Contains(plain, "{type} #"))
}

// listingTypes writes the commonest types into a shape's slot, first those that name a kind of change.
func listingTypes(plain string, seen []string) vcsconfig.Shape {
	const longestList = 60
	uses := map[string]int{}
	for _, typed := range seen {
		uses[typed]++
	}
	common := commonestFirst(uses)
	list := slices.DeleteFunc(slices.Clone(common), func(typed string) bool { return !vcsconfig.NamesKind(typed) })
	for _, typed := range common {
		if !slices.Contains(list, typed) {
			list = append(list, typed)
		}
	}
	for len(strings.Join(list, ",")) > longestList {
		list = list[:len(list)-1]
	}
	return vcsconfig.Shape(strings.Replace(plain, vcsconfig.TypeSlot, "{type="+strings.Join(list, ",")+"}", 1))
}
