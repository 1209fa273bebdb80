package history

import (
	"math"
	"slices"
	"time"
)

// Side is a long-lived branch beside the work branch.
type Side struct {
	Name string
	Role Role
	// Idle is how long before the end it last moved.
	Idle time.Duration
	// Promotions are the merges into it in the last year; BackMerges those from it into the work branch.
	Promotions, BackMerges int
	// Onward counts the merges from it into other branches than the work branch.
	Onward int
	// Own counts people's changes that landed on it directly in the last year.
	Own int
	// Work is its share of the recent work that it and the work branch took.
	Work float64
	// Contained means that the work branch holds all of its commits.
	Contained bool
	// Behind counts the work branch's commits that it lacks, as far as they were read.
	Behind int
	// Releases counts those of the last five releases that are tagged on it.
	Releases int
	// Missed counts the final releases that were made over a month after it last moved.
	Missed int
}

// codeNames is the family of the lines that have no number.
const codeNames = "*"

// Line is a versioned branch.
type Line struct {
	Name string
	Idle time.Duration
	// Series means that the name covers a series of releases, as 2.x does and 2.1.4 does not.
	Series bool
	// Family is its name without the numbers, which the lines of one project share.
	Family string
	// Released means that its number is that of some release, or that it has no number.
	Released bool
	// Own counts its commits of the last year that were not made on the work branch.
	Own int
	// Releases counts the final releases tagged on those commits.
	Releases int
	// Contained means that the work branch holds all of its commits.
	Contained bool
}

func (h *History) describeBranches(weights map[string]float64) {
	work := h.branch(h.Work)
	if work == nil {
		return
	}
	for _, b := range h.branches {
		switch {
		case b == work, h.Snapshot.PatchOfLine(b.Name):
		case b.role == Versioned:
			h.Lines = append(h.Lines, h.describeLine(b, work))
		default:
			side := h.describeSide(b, work)
			if weights[b.Name] > 0 {
				side.Work = weights[b.Name] / (weights[b.Name] + weights[work.Name])
			}
			h.Sides = append(h.Sides, side)
		}
	}
	slices.SortStableFunc(h.Sides, func(a, b Side) int { return int(a.Idle/time.Second - b.Idle/time.Second) })
	slices.SortStableFunc(h.Lines, func(a, b Line) int { return compareVersions(b.Name, a.Name) })
}

func (h *History) describeSide(b, work *branch) Side {
	side := Side{Name: b.Name, Role: b.role, Idle: h.Age(b.CommittedAt), Contained: h.contains(work, b)}
	for _, transfer := range h.Transfers {
		switch {
		case h.Age(transfer.At) > 365*Day:
		case transfer.To == b.Name && !transfer.isHotfix():
			side.Promotions++
		case transfer.From == b.Name && transfer.To == work.Name:
			side.BackMerges++
		case transfer.From == b.Name:
			side.Onward++
		}
	}
	for _, change := range h.Changes {
		if change.Branch == b.Name && h.Age(change.At) <= 365*Day {
			side.Own++
		}
	}
	for _, commit := range work.spine {
		if b.holds[commit.ID] {
			break
		}
		side.Behind++
	}
	for _, release := range h.Releases[:min(5, len(h.Releases))] {
		if b.onSpine[release.Commit] || b.Tip == release.Commit {
			side.Releases++
		}
	}
	for _, release := range h.Releases {
		if release.Suffix == "" && release.CommittedAt.Sub(b.CommittedAt) > 30*Day {
			side.Missed++
		}
	}
	if work.Name == h.Snapshot.DefaultBranch && b.Distance != nil {
		side.Behind = b.Distance.Behind
	}
	return side
}

func (h *History) describeLine(b, work *branch) Line {
	version := versionIn(b.Name)
	const dateLike = 10000
	line := Line{Name: b.Name, Idle: h.Age(b.CommittedAt), Series: len(version) < 3 && slices.Max(append(version, 0)) < dateLike, Family: FamilyOf(b.Name), Contained: h.contains(work, b)}
	if len(version) == 0 {
		line.Family = codeNames
	}
	own, ahead := map[string]bool{}, math.MaxInt
	if d := b.Distance; work.Name == h.Snapshot.DefaultBranch && d != nil && !d.AtLeast {
		ahead = d.Ahead
	}
	for _, commit := range b.spine {
		// Where the work branch was not read, only the distance tells where the line left it.
		beyondFork := commit.CommittedAt.Before(work.readSince()) && len(own) >= ahead
		if work.onSpine[commit.ID] || beyondFork || h.Age(commit.CommittedAt) > 365*Day {
			break
		}
		own[commit.ID] = true
	}
	line.Own = len(own)
	for _, release := range h.Releases {
		if release.Suffix != "" {
			continue
		}
		if own[release.Commit] {
			line.Releases++
		}
		if tagged := release.numbers; len(version) <= len(tagged) && slices.Equal(version, tagged[:len(version)]) {
			line.Released = true
		}
	}
	return line
}

func (h *History) contains(work, b *branch) bool {
	return work.holds[b.Tip] || work.Name == h.Snapshot.DefaultBranch && b.Distance != nil && b.Distance.Ahead == 0 && !b.Distance.AtLeast
}
