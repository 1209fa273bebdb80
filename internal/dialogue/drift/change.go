package drift

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Change is a new value for one of the stored conventions, which waits for a tick. It is stored as JSON.
type Change struct {
	Key    string   `json:"key"`
	Values []string `json:"values,omitempty"`
	Was    []string `json:"was,omitempty"`  // what was stored when it was offered
	Gone   bool     `json:"gone,omitempty"` // it replaces a branch that no longer exists
}

// Changes holds one change at most for each key.
type Changes []Change

// With adds the changes to keys that have none yet.
func (list Changes) With(more ...Change) Changes {
	return slices.Concat(list, immutable.Without(more, func(added Change) bool {
		return slices.ContainsFunc(list, func(c Change) bool { return c.Key == added.Key })
	}))
}

// Pending leaves out the changes that a correction has settled, or that are needless.
func (list Changes) Pending(record answer.Record) Changes {
	return immutable.Without(list, func(c Change) bool {
		stored := record.Config.Conventions.Get(c.Key)
		if c.Gone {
			return !slices.ContainsFunc(stored, record.IsGone)
		}
		// Hotfixes are rare, so seeing none is no evidence against their route.
		unseenHotfixes := len(c.Values) == 0 && (c.Key == vcsconfig.HotfixBaseKey || c.Key == vcsconfig.HotfixNameKey)
		return unseenHotfixes || slices.Equal(stored, c.Values) || !slices.Equal(stored, c.Was)
	})
}

// Offer is the stored answer with the pending changes. They are no corrections: history supplied them.
func (list Changes) Offer(record answer.Record, now answer.Proposal) answer.Offer {
	offer := answer.Offer{Answer: record.Stored()}
	offer.FromFile = false
	if now.Workflow() == offer.Config.Workflow {
		offer.Reading, offer.Proposal = now.Result.Reading, now
	}
	var changed answer.Corrections
	for _, c := range list.Pending(record) {
		changed = append(changed, answer.Correction{Key: c.Key, Values: c.Values})
		offer = offer.Saying(answer.TakeBack(c.Key))
	}
	changed, _ = offer.SplitByFit(changed)
	offer.Uncorrected = answer.Corrected(offer.Uncorrected, changed)
	return offer
}

// Successors replaces each branch that is gone with the one that does its job now, or with none.
func Successors(record answer.Record, latest answer.Proposal) (changes Changes) {
	stored, now := record.Config.Conventions, latest.ReadAs(record.Config.Workflow).Conventions
	successor := map[string]string{}
	for _, key := range slices.Concat([]string{vcsconfig.DefaultBranchKey}, vcsconfig.Keys()) {
		was, is := stored.Get(key), now.Get(key)
		if len(was) == 1 && len(is) == 1 && !vcsconfig.Describe(key).IsList() && !record.IsGone(is[0]) {
			successor[was[0]] = cmp.Or(successor[was[0]], is[0])
		}
	}
	for _, entry := range stored.Entries() {
		if !vcsconfig.Describe(entry.Key).NamesBranches() || !slices.ContainsFunc(entry.Values, record.IsGone) {
			continue
		}
		c := Change{Key: entry.Key, Gone: true}
		for _, branch := range entry.Values {
			if record.IsGone(branch) {
				branch = successor[branch]
			}
			taken := entry.Key == vcsconfig.WorkBranchKey && slices.Contains(answer.RoleBranches(stored), branch) ||
				slices.Contains(answer.RoleKeys, entry.Key) && branch == stored.WorkBranch
			if branch != "" && !taken { // A branch that has another job cannot take this one too.
				c.Values = append(c.Values, branch)
			}
		}
		changes = append(changes, c)
	}
	return changes
}

// Override is a rule that maintainers keep going against. It is queued and stored as JSON.
type Override struct {
	Base      string `json:"base"`
	RightBase string `json:"right_base,omitempty"` // where the answer sends those pull requests, if that was the fault
	Count     int    `json:"count"`
}
