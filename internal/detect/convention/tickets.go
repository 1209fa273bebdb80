package convention

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	// mostKeys is how many of a tracker's projects a pattern names before it takes any key.
	mostKeys = 3
	anyKey   = `[A-Z][A-Z0-9]+-\d+`
	// fewestTickets tells a key, whose number keeps changing, from a product with a version.
	fewestTickets = 3
	// issueNumber is the pattern for branches that are named after a GitHub issue.
	issueNumber = `(^|/)#?\d+[-_]`
)

// ticketPlace is where a ticket can go, and what the recent changes have there.
type ticketPlace struct {
	name, of string
	texts    []string
}

func (e Evidence) ticketPlaces() []ticketPlace {
	var titles, subjects []string
	for _, change := range e.Everyday {
		if isHousekeeping(change) {
			continue
		}
		if change.Titled && len(titles) < sampleSize {
			titles = append(titles, change.Title)
		}
		if len(change.Commits) > 0 && len(subjects) < sampleSize {
			subjects = append(subjects, ticketLines(change))
		}
	}
	return []ticketPlace{
		{vcsconfig.InBranch, "branches", e.topicBranches()},
		{vcsconfig.InTitle, "pull requests", titles},
		{vcsconfig.InCommit, "changes", subjects},
	}
}

// ticketLines are the lines of a commit in which the check would find a ticket: the subject, and unless the title
// stands for a squash, trailers such as "Refs: SHOP-1". A sentence in the body may cite anything.
func ticketLines(change history.Landing) string {
	const longestTrailer = 3
	subject, body, _ := strings.Cut(firstCommit(change).Message, "\n")
	for line := range strings.Lines(body) {
		if change.Method != vcsconfig.Squash && len(strings.Fields(line)) <= longestTrailer {
			subject += "\n" + line
		}
	}
	return subject
}

func (p ticketPlace) count(ticket *regexp.Regexp) (tally Tally) {
	for _, text := range p.texts {
		tally.Add(ticket.MatchString(text))
	}
	return tally
}

// ticket finds the pattern of the tickets that changes name, and where they name them.
func (e Evidence) ticket() []Found {
	places := e.ticketPlaces()
	found, where := Found{Key: vcsconfig.TicketPatternKey}, Found{Key: vcsconfig.TicketInKey}
	if keys, anyCase := trackerKeys(places); len(keys) > 0 {
		found.Values = []string{patternOf(keys, anyCase, places[0].texts)}
		ticket := regexp.MustCompile(found.Values[0])
		share := func(place ticketPlace) float64 { return place.count(ticket).cautiousShare(2) }
		best := slices.MaxFunc(places, func(a, b ticketPlace) int { return cmp.Compare(share(a), share(b)) })
		for _, place := range places {
			if share(place) >= min(share(best), majority) {
				where.Values = append(where.Values, place.name)
			}
		}
		// Much work has no ticket in any team, so a part of it shows the rule.
		found.Tally, found.Of = best.count(ticket), best.of
		if found.Tally.Count > history.Several && share(best) >= ignoredShare {
			return []Found{found, where}
		}
	}
	if tally := places[0].count(regexp.MustCompile(issueNumber)); tally.Firm() {
		return []Found{{Key: found.Key, Values: []string{issueNumber}, Tally: tally, Of: places[0].of}}
	}
	return nil
}

// trackerKeys lists the keys in use, the commonest first, and says whether they are often typed in lower case.
func trackerKeys(places []ticketPlace) (keys []string, anyCase bool) {
	numbers, uses, capitals := map[string][]string{}, map[string]int{}, map[string]int{}
	for _, place := range places {
		for _, text := range place.texts {
			for written, number := range gitnames.Tickets(text) {
				key := strings.ToUpper(written)
				if !slices.Contains(numbers[key], number) {
					numbers[key] = append(numbers[key], number)
				}
				if uses[key]++; written == key {
					capitals[key]++
				}
			}
		}
	}
	maps.DeleteFunc(uses, func(key string, _ int) bool {
		if capitals[key] > 0 {
			return len(numbers[key]) < fewestTickets
		}
		// A word that is never in capitals must number half the branches, and higher than a series such as part-2.
		high := history.Count(numbers[key], func(number string) bool { return len(number) > 2 })
		return high < max(fewestToJudge, len(places[0].texts)/2) || gitnames.TopicPrefix(strings.ToLower(key)+"-") != ""
	})
	var inCapitals Tally
	for key, n := range uses {
		inCapitals.Count, inCapitals.Total = inCapitals.Count+capitals[key], inCapitals.Total+n
	}
	return commonestFirst(uses), inCapitals.Share() < firmShare
}

// patternOf spells the keys as the branches' names mostly do, which is how a plan will write them there.
func patternOf(keys []string, anyCase bool, branches []string) string {
	pattern := keys[0] + `-\d+`
	switch {
	case len(keys) > mostKeys:
		return anyKey
	case len(keys) > 1:
		pattern = "(" + strings.Join(keys, "|") + `)-\d+`
	}
	names := strings.Join(branches, " ")
	if strings.Count(names, strings.ToLower(keys[0])+"-") > strings.Count(names, keys[0]+"-") {
		return "(?i)" + strings.ToLower(pattern)
	}
	if anyCase {
		return "(?i)" + pattern
	}
	return pattern
}
