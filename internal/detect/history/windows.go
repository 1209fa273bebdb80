package history

import (
	"math"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// The spans of time that detection works with. Each is counted back from History.End.
const (
	Day = 24 * time.Hour
	// Lately is the stretch in which a new way of working shows.
	Lately = 30 * Day
	// Recently is the stretch that describes how a team works now.
	Recently = snapshot.Window
	// HalfYear is long enough for a branch in use to have been merged or released from at least once.
	HalfYear = 180 * Day
	// Year is the limit beyond which everyday activity says nothing about today.
	Year = 365 * Day
	// TwoYears is the limit for rare events, such as hotfixes and releases.
	TwoYears = 2 * Year
	// HalfLife is the age at which a change counts half as much as a new one.
	HalfLife = 45 * Day
)

// Several is the fewest cases that show a habit, and not an accident.
const Several = 3

// Age is how long before End something happened.
func (h *History) Age(at time.Time) time.Duration { return max(0, h.End.Sub(at)) }

// Fade is 1 for what is new, and halves with each halfLife of age.
func Fade(age, halfLife time.Duration) float64 {
	return math.Exp2(-float64(max(0, age)) / float64(halfLife))
}

// Weigh counts landings, the older ones for less.
func (h *History) Weigh(landings []Landing) (weight float64) {
	for _, landing := range landings {
		weight += Fade(h.Age(landing.At), HalfLife)
	}
	return weight
}

// Saturating rises from 0 towards 1 with a count, and is a half at half.
func Saturating[N int | float64](count N, half float64) float64 {
	return 1 - math.Exp2(-float64(count)/half)
}
