package convention

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/stated"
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
			subjects = append(subjects, gitnames.Subject(firstCommit(change).Message))
		}
	}
	return []ticketPlace{
		{vcsconfig.InBranch, "branches", e.topicBranches()},
		{vcsconfig.InTitle, "pull requests", titles},
		{vcsconfig.InCommit, "changes", subjects},
	}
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
	if keys, anyCase := trackerKeys(places); len(keys) > 0 {
		// Some work has no ticket in any team, so half of it shows the rule.
		claim, least := e.claim(stated.TicketIn), majority
		if keyed := e.claim(stated.TicketPattern); keyed != nil {
			claim = cmp.Or(claim, keyed)
		}
		if claim != nil {
			least = ignoredShare
		}
		if found := ticketIn(places, patternOf(keys, anyCase, places[0].texts), least, claim); found != nil {
			return found
		}
	}
	if tally := places[0].count(regexp.MustCompile(issueNumber)); tally.Firm() {
		return []Found{{Key: stated.TicketPattern, Values: []string{issueNumber}, Tally: tally, Of: places[0].of}}
	}
	return nil
}

// ticketIn keeps the places where at least that share of the texts name a ticket.
func ticketIn(places []ticketPlace, pattern string, least float64, claim *stated.Claim) []Found {
	ticket := regexp.MustCompile(pattern)
	found := Found{Key: stated.TicketPattern, Values: []string{pattern}, Source: claim}
	where := Found{Key: stated.TicketIn, Source: claim}
	for _, place := range places {
		if tally := place.count(ticket); tally.cautiousShare(2) >= least {
			where.Values = append(where.Values, place.name)
			if tally.cautiousShare(2) > found.Tally.cautiousShare(2) {
				found.Tally, found.Of = tally, place.of
			}
		}
	}
	if where.Values == nil {
		return nil
	}
	return []Found{found, where}
}

// trackerKeys lists the keys in use, the commonest first, and says whether they are often typed in lower case.
func trackerKeys(places []ticketPlace) (keys []string, anyCase bool) {
	numbers := map[string]map[string]bool{}
	uses, capitals := map[string]int{}, map[string]int{}
	for _, place := range places {
		for _, text := range place.texts {
			for written, number := range gitnames.Tickets(text) {
				key := strings.ToUpper(written)
				if numbers[key] == nil {
					numbers[key] = map[string]bool{}
				}
				numbers[key][number] = true
				if uses[key]++; written == key {
					capitals[key]++
				}
			}
		}
	}
	var inCapitals Tally
	maps.DeleteFunc(uses, func(key string, _ int) bool {
		return len(numbers[key]) < fewestTickets || capitals[key] == 0
	})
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
