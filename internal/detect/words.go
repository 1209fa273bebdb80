package detect

import (
	"fmt"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/mdtext"
)

// code shows a name from the repository, cut to a length that a sentence can bear.
func code(name string) string {
	const longest = 60
	if runes := []rune(name); len(runes) > longest {
		name = string(runes[:longest]) + "…"
	}
	return mdtext.Code(name)
}

// codeList is "`a`, `b` and `c`", or "`a`, `b`, `c` and 4 more".
func codeList(names []string) string {
	var shown []string
	for i, name := range names {
		if i == 3 && len(names) > 4 {
			break
		}
		shown = append(shown, code(name))
	}
	if more := len(names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	if len(shown) < 2 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:len(shown)-1], ", ") + " and " + shown[len(shown)-1]
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// counted is "1 commit" or "3 commits".
func counted(n int, noun string) string { return fmt.Sprintf("%d %s", n, plural(n, noun, noun+"s")) }

// ofLast is "41 of the last 44 changes", and reads well at the extremes.
func ofLast(count, total int, noun string) string {
	switch {
	case total == 1 && count == 1:
		return "The last " + noun
	case count == total:
		return fmt.Sprintf("All of the last %d %ss", total, noun)
	}
	return fmt.Sprintf("%d of the last %s", count, counted(total, noun))
}

// span is a length of time in its most natural unit.
func span(d time.Duration) string {
	days := int(d / day)
	switch {
	case d < time.Hour:
		return "under an hour"
	case days < 2:
		return counted(int(d.Hours()), "hour")
	case days < 60:
		return counted(days, "day")
	case days < 730:
		return counted(days/30, "month")
	}
	return counted(days/365, "year")
}
