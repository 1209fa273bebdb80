package history

import (
	"math"
	"slices"
	"time"
)

// deploys says that a branch named for production is in use. The mainline is then no production branch, and comes before the others.
func (h *History) deploys() bool {
	return slices.ContainsFunc(h.branches, func(b *branch) bool { return b.role == Live && h.Age(b.CommittedAt) < 90*Day })
}

// weighBranches measures how much of people's recent work each branch took first.
func (h *History) weighBranches() map[string]float64 {
	deploys := h.deploys()
	weights := map[string]float64{}
	for i, change := range h.Changes {
		weight := Fade(h.Age(change.At), 45*Day) * math.Exp2(-float64(i)/30)
		if change.Route != PullRequest {
			weight /= 2 // a pull request is often several commits
		}
		switch {
		case change.AlsoOn == "":
			weights[change.Branch] += weight
		// A shared commit only breaks ties.
		case deploys && change.AlsoOn == h.Snapshot.DefaultBranch:
			weights[change.AlsoOn] += weight / 10
		default:
			weights[change.Branch] += weight / 10
		}
	}
	return weights
}

// findWork is the branch that took most of that work, allowing for the fixes that other branches take.
func (h *History) findWork(weights map[string]float64) string {
	work, most := h.Snapshot.DefaultBranch, 0.0
	for _, b := range h.branches {
		weight := weights[b.Name]
		switch isDefault := b.Name == h.Snapshot.DefaultBranch; {
		case isDefault && b.role != Mainline && b.role < Stable:
			weight *= 12 // someone made it the default on purpose
		case b.role == Integration:
			weight *= h.credence(b)
		case isDefault:
		case b.role < Mainline && h.deploys():
			weight /= 10
		case b.role < Versioned:
			weight /= 2
		default:
			continue
		}
		if weight > most {
			work, most = b.Name, weight
		}
	}
	if work == "" && len(h.Snapshot.Branches) > 0 {
		return h.Snapshot.Branches[0].Name
	}
	return work
}

// credence is what an integration branch's work counts for beside the default branch's: more if it has been
// merged to and fro lately, and more or less with each change that one of them took after the other stopped.
func (h *History) credence(b *branch) float64 {
	main := h.branch(h.Snapshot.DefaultBranch)
	if main == nil {
		return 1
	}
	credence := 1.5
	for _, t := range h.Transfers {
		// A branch for the next version is kept up to date whether or not everyday work lands there.
		if (t.From == b.Name || t.To == b.Name && !preview.MatchString(b.Name)) && h.Age(t.At) < 180*Day {
			credence = min(5, credence+1.5)
		}
	}
	for _, change := range h.Changes {
		if change.Branch == main.Name && change.At.Sub(b.CommittedAt) > 2*Day {
			credence *= 0.8
		} else if change.Branch == b.Name && change.At.Sub(main.CommittedAt) > 2*Day {
			credence = min(10, credence*1.1)
		}
	}
	return credence * Fade(main.CommittedAt.Sub(b.CommittedAt)-30*Day, 45*Day)
}

// creditShared gives the work branch the changes that it shares with another.
func (h *History) creditShared() {
	work := h.branch(h.Work)
	for i, change := range h.Changes {
		if work != nil && change.AlsoOn != "" && change.Branch != h.Work && work.onSpine[change.landed] {
			h.Changes[i].Branch, h.Changes[i].AlsoOn = h.Work, change.Branch
		}
	}
}

// ReadSince is how far back the work branch's commits were read; zero if to the first.
// Before then only pull requests are known, so they would seem to be the only route.
func (h *History) ReadSince() time.Time {
	if work := h.branch(h.Work); work != nil {
		return work.readSince()
	}
	return time.Time{}
}

// Everyday is people's latest changes: those of the last 90 days, or more to make 30. It leaves out
// versioned branches, which take copies, and the time before the work branch took its first change.
func (h *History) Everyday() []Change {
	var latest []Change
	since, lastOnWork := h.ReadSince(), -1
	for _, change := range h.Changes {
		if age, n := h.Age(change.At), len(latest); age > 90*Day && n >= 30 || age > 365*Day && n >= 10 || change.At.Before(since) && n >= 5 {
			break
		}
		if change.Branch == h.Work {
			lastOnWork = len(latest)
		} else if b := h.branch(change.Branch); b == nil || b.role == Versioned {
			continue
		}
		latest = append(latest, change)
	}
	return latest[:lastOnWork+1]
}

// Recent is those of Everyday that landed on the work branch.
func (h *History) Recent() []Change {
	return slices.DeleteFunc(h.Everyday(), func(change Change) bool { return change.Branch != h.Work })
}

// Hotfixes lists the first merge of each hotfix branch of the last two years.
func (h *History) Hotfixes() []Transfer {
	var first []Transfer
	for _, transfer := range slices.Backward(h.Transfers) {
		if transfer.isHotfix() && h.Age(transfer.At) <= 730*Day &&
			!slices.ContainsFunc(first, func(t Transfer) bool { return t.From == transfer.From }) {
			first = append(first, transfer)
		}
	}
	return first
}
