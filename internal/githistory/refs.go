package githistory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// A ref's date costs a read of its commit, so of thousands only the likeliest are listed.
const (
	maxVersions = 300
	maxTopics   = 500
	maxTags     = 200
	maxTagReads = 300
)

// listedBranches names the branches whose tips are read.
func (r *reader) listedBranches() []string {
	var named, versions, topics []string
	for name := range r.refs.Branches {
		switch kind := gitnames.KindOf(name); {
		case name == r.DefaultBranch || kind.LongLived() && kind != gitnames.Version:
			named = append(named, name)
		case kind == gitnames.Version:
			versions = append(versions, name)
		default:
			topics = append(topics, name)
		}
	}
	return slices.Concat(named, highest(versions, maxVersions), evenSample(topics, maxTopics))
}

// highestTags peels the highest numbered tags, the highest last.
func (r *reader) highestTags() []snapshot.Tag {
	var tags []snapshot.Tag
	var ids []string
	names := highest(slices.Collect(maps.Keys(r.refs.Tags)), maxTagReads)
	for _, name := range names {
		ids = append(ids, r.refs.Tags[name])
	}
	peeled, oneByOne := r.dir.Peel(ids), r.dir.Graph(r.noteDamage)
	for i, name := range names {
		c := peeled[ids[i]]
		if c == nil { // Asking for it alone tells damage from a tag of a file.
			c = oneByOne(ids[i])
		}
		if c != nil {
			tags = append(tags, snapshot.Tag{Name: name, Commit: c.ID, CommittedAt: c.CommittedAt})
		}
	}
	return tags
}

// keepTags keeps the highest of the peeled tags, and every tag that is known to be on the history that was read.
func (r *reader) keepTags(peeled []snapshot.Tag) {
	for i, tag := range peeled {
		_, read := r.Commits[tag.Commit]
		if _, direct := r.Commits[r.refs.Tags[tag.Name]]; !direct && (read || i >= len(peeled)-maxTags) {
			r.Tags = append(r.Tags, tag)
		}
	}
	for name, target := range r.refs.Tags {
		if c, direct := r.Commits[target]; direct {
			r.Tags = append(r.Tags, snapshot.Tag{Name: name, Commit: c.ID, CommittedAt: c.CommittedAt})
		}
	}
}

// highest keeps the names that come last when numbers are compared by value: v10 after v9.
func highest(names []string, limit int) []string {
	slices.SortFunc(names, compareNumbered)
	return names[max(0, len(names)-limit):]
}

func compareNumbered(a, b string) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	return cmp.Or(digits(a[same:])-digits(b[same:]), strings.Compare(a, b))
}

// evenSample samples evenly in name order, which keeps the share of each prefix.
func evenSample(names []string, limit int) []string {
	if len(names) <= limit {
		return names
	}
	slices.Sort(names)
	sample := make([]string, limit)
	for i := range sample {
		sample[i] = names[i*len(names)/limit]
	}
	return sample
}
