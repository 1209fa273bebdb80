package drift

import (
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
)

const keptTopics = 30

// Raised holds digests of the topics that maintainers know of already, so that each is raised once.
// A topic is a few plain values, such as "gone" and a branch.
type Raised []string

// Add notes a topic, and reports whether it is new.
func (r *Raised) Add(topic ...any) (isNew bool) {
	if slices.Contains(*r, answer.Digest(topic...)) {
		return false
	}
	*r = immutable.Append(*r, answer.Digest(topic...), keptTopics)
	return true
}

// Forget lets a topic be raised again.
func (r *Raised) Forget(topic ...any) { *r = immutable.Except(*r, answer.Digest(topic...)) }

// AddReading notes that maintainers have seen a detection's workflow and work branch, and reports whether they are new.
func (r *Raised) AddReading(p answer.Proposal) (isNew bool) {
	return r.Add(p.Result.Best(), p.Result.Conventions.WorkBranch)
}
