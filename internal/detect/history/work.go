package history

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// findWork is the branch where most of people's recent changes landed.
func (h *History) findWork() string {
	weight := map[string]float64{}
	for i, change := range h.Changes {
		weight[change.Branch] += Fade(h.Age(change.At), 60*Day) * math.Exp2(-float64(i)/30)
	}
	work, most := h.Snapshot.DefaultBranch, 0.0
	for _, b := range h.branches {
		w := weight[b.Name]
		switch {
		case b.role == Integration:
			w *= 2
		case b.Name == h.Snapshot.DefaultBranch:
		case b.role == Mainline || b.role == Staging || b.role == Topic:
			w *= 0.5
		default:
			continue
		}
		if w > most {
			work, most = b.Name, w
		}
	}
	if work == "" && len(h.Snapshot.Branches) > 0 {
		return h.Snapshot.Branches[0].Name
	}
	return work
}

// Recent is people's latest changes to the work branch: those of the last 90 days, or more to make 30.
func (h *History) Recent() []Change {
	var recent []Change
	for _, change := range h.Changes {
		if age := h.Age(change.At); age > 90*Day && len(recent) >= 30 || age > 365*Day && len(recent) >= 10 {
			break
		}
		if change.Branch == h.Work {
			recent = append(recent, change)
		}
	}
	return recent
}

// Everyday is people's latest changes to any branch but the versioned ones, which take copies of them.
func (h *History) Everyday() []Change {
	var latest []Change
	for _, change := range h.Changes {
		if age := h.Age(change.At); age > 90*Day && len(latest) >= 10 || len(latest) == 100 {
			break
		}
		if change.Branch == h.Work || h.branch(change.Branch) != nil && RoleOf(change.Branch) != Versioned {
			latest = append(latest, change)
		}
	}
	return latest
}

// HotfixBases lists, for each hotfix branch of the last year, the branch that it was first merged into.
func (h *History) HotfixBases() []string {
	first := map[string]string{}
	for _, transfer := range h.Transfers {
		if strings.HasPrefix(strings.ToLower(transfer.From), "hotfix") && h.Age(transfer.At) <= 365*Day {
			first[transfer.From] = transfer.To
		}
	}
	return slices.Sorted(maps.Values(first))
}
