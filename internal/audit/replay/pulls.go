package replay

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	mostPulls = 30
	window    = 60 * 24 * 60 * 60 // in seconds
	// leastHistory is how many commits must lie before a pull request, so that there was something to detect.
	leastHistory = 50
)

var mergeSubject = regexp.MustCompile(`^Merge pull request #(\d+) from ([^/\s]+)/(\S+)`)

// pull is a pull request just before its merge.
type pull struct {
	check.Change
	baseTip  string
	mergedAt int64
}

// mergedPulls finds the latest that landed as merge commits, which alone keep their name, title and commits.
func (s *scratch) mergedPulls(owner, work string) (pulls []pull) {
	holders, latest := map[string]int{}, int64(0)
	for _, chain := range s.chains {
		latest = max(latest, chain[0].at)
		for _, commit := range chain {
			holders[commit.id]++
		}
	}
	for _, base := range slices.Sorted(maps.Keys(s.chains)) {
		listing := s.git("", "rev-list", "--first-parent", "--merges", fmt.Sprint("--max-age=", latest-window),
			"--format=%x00%H %ct%x00%P%x00%s%x00%b%x00", remote+base, "--")
		for field := range slices.Chunk(strings.Split(listing, "\x00"), 5) {
			if len(field) < 5 {
				break
			}
			merge, parents := parseDated(field[1]), strings.Fields(field[2])
			named := mergeSubject.FindStringSubmatch(field[3])
			// Where branches share a merge, Git cannot tell which it landed on. The work branch is the likeliest.
			shared := holders[merge.id] > 1
			if named == nil || shared && base != work {
				continue
			}
			p := pull{baseTip: parents[0], mergedAt: merge.at}
			p.Number, _ = strconv.Atoi(named[1])
			p.Head, p.Base, p.Tip, p.Submitted = named[3], base, parents[1], true
			p.Title, _, _ = strings.Cut(field[4], "\n")
			if p.Fork = !strings.EqualFold(named[2], owner); !shared || p.Head != base || p.Fork {
				pulls = append(pulls, p)
			}
		}
	}
	slices.SortStableFunc(pulls, func(a, b pull) int { return cmp.Compare(a.mergedAt, b.mergedAt) })
	pulls = slices.DeleteFunc(pulls[max(0, len(pulls)-mostPulls):], func(p pull) bool {
		before := s.git("", "rev-list", fmt.Sprint("--max-count=", leastHistory), p.baseTip)
		return strings.Count(before, "\n") < leastHistory
	})
	for i, p := range pulls { // Git keeps no account's name but a bot's.
		_, name, _ := strings.Cut(strings.TrimSpace(s.git("", "rev-list", "-1", "--format=%an", p.Tip)), "\n")
		if strings.HasSuffix(name, "[bot]") {
			pulls[i].Author = snapshot.Person{Name: name, Bot: true}
		}
	}
	return pulls
}
