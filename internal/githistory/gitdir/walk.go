package gitdir

import (
	"iter"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Graph finds a commit by its id, or gives nil for one that is absent.
// It gives the same pointer for the same id.
type Graph func(id string) *Commit

// queue hands out commits newest first, and those of one date in order of arrival.
type queue []*Commit

func (q *queue) push(c *Commit) {
	at := sort.Search(len(*q), func(i int) bool { return !(*q)[i].CommittedAt.Before(c.CommittedAt) })
	*q = slices.Insert(*q, at, c)
}

func (q *queue) pop() *Commit {
	c := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return c
}

// Log yields the history of tip in the order of `git log`.
func (g Graph) Log(tip string) iter.Seq[*Commit] {
	return func(yield func(*Commit) bool) {
		var waiting queue
		seen := map[string]bool{}
		for next := []string{tip}; ; {
			for _, id := range next {
				if !seen[id] {
					seen[id] = true
					if c := g(id); c != nil {
						waiting.push(c)
					}
				}
			}
			if len(waiting) == 0 {
				return
			}
			c := waiting.pop()
			if !yield(c) {
				return
			}
			next = c.Parents
		}
	}
}

// Distance counts the commits that only head or only base has. It gives up after limit commits.
func (g Graph) Distance(base, head string, limit int) snapshot.Distance {
	const onBase, onHead, onBoth = 1, 2, 3
	var waiting queue
	sides := map[*Commit]uint8{}
	mark := func(id string, side uint8) {
		if c := g(id); c != nil && sides[c]|side != sides[c] {
			sides[c] |= side
			if !slices.Contains(waiting, c) {
				waiting.push(c)
			}
		}
	}
	mark(base, onBase)
	mark(head, onHead)

	// A shared commit can still prove a one-sided one shared, unless it is older.
	var oldestOneSided time.Time
	undecided := func(c *Commit) bool {
		return sides[c] != onBoth || !oldestOneSided.IsZero() && !c.CommittedAt.Before(oldestOneSided)
	}
	for ; limit > 0 && slices.ContainsFunc(waiting, undecided); limit-- {
		c := waiting.pop()
		if sides[c] != onBoth && (oldestOneSided.IsZero() || c.CommittedAt.Before(oldestOneSided)) {
			oldestOneSided = c.CommittedAt
		}
		for _, parent := range c.Parents {
			mark(parent, sides[c])
		}
	}
	distance := snapshot.Distance{AtLeast: slices.ContainsFunc(waiting, undecided)}
	for _, c := range waiting {
		delete(sides, c)
	}
	for _, side := range sides {
		switch side {
		case onHead:
			distance.Ahead++
		case onBase:
			distance.Behind++
		}
	}
	return distance
}

// Graph reads each commit once, and is safe for concurrent use.
// It tells failed, unless that is nil, of each commit that it cannot read. It need not read those at hand.
func (o *Objects) Graph(failed func(error), atHand ...Commit) Graph {
	var mu sync.RWMutex
	known := make(map[string]*Commit, len(atHand))
	for i, c := range atHand {
		known[c.ID] = &atHand[i]
	}
	return func(id string) *Commit {
		mu.RLock()
		c, ok := known[id]
		mu.RUnlock()
		if ok {
			return c
		}
		c, err := o.Commit(id)
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			if failed != nil {
				failed(err)
			}
		} else if first := known[c.ID]; first != nil {
			c = first
		} else {
			known[c.ID] = c
		}
		known[id] = c
		return c
	}
}
