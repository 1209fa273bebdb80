package gitdir

import (
	"cmp"
	"slices"
	"strings"
)

const headsPrefix = "refs/heads/"

// Remote is a configured remote, as it was last fetched.
type Remote struct {
	URL      string
	Branches map[string]string // by their names there, with their tips
	Default  string            // what its HEAD names, if that was recorded
	// SomeBranches means that a plain fetch leaves branches out, as in a single-branch clone.
	SomeBranches bool
	// Stored gives the full ref of each branch that is not kept under refs/remotes/REMOTE/.
	Stored map[string]string
}

var listRefs = []string{
	"for-each-ref", "--format=%(HEAD)%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes", "refs/tags",
}

// readRefs sorts the output of listRefs into Head, Local, Remotes and Refs.
func (d *Dir) readRefs(listing string) {
	d.Local, d.Remotes = map[string]string{}, map[string]Remote{}
	tags := map[string]string{}
	mappings := d.readRemotes()
	for line := range strings.Lines(listing) {
		id, rest, _ := strings.Cut(strings.TrimSuffix(line[1:], "\n"), " ")
		ref, target, _ := strings.Cut(rest, " ")
		if name, ok := strings.CutPrefix(ref, "refs/tags/"); ok {
			tags[name] = id
		} else if name, ok := strings.CutPrefix(ref, headsPrefix); ok && target == "" {
			if d.Local[name] = id; line[0] == '*' {
				d.Head.Branch = name
			}
		} else if remoteName, name := branchOf(ref, mappings); name == "HEAD" {
			remote := d.Remotes[remoteName]
			_, remote.Default = branchOf(target, mappings)
			d.Remotes[remoteName] = remote
		} else if name != "" && target == "" {
			if d.Remotes[remoteName].Branches[name] = id; ref != "refs/remotes/"+remoteName+"/"+name {
				d.Remotes[remoteName].Stored[name] = ref
			}
		}
	}
	if d.Head.Commit == "" { // the branch is not listed, since it has no commit
		d.Head.Branch = headBranch(d.git)
	}
	bareHead := ""
	if d.Worktree == "" {
		bareHead = d.Head.Branch
	} else if d.Config.IsTrue("core.bare") {
		bareHead = headBranch(d.git.with("GIT_DIR", d.Common))
	}
	if bareHead != "" {
		d.completeBareClone(bareHead)
	}
	d.Refs = d.sharedRefs(bareHead)
	d.Refs.Tags = tags
}

// completeBareClone allows for `git clone --bare`, which keeps origin's branches as its own.
// Those that were fetched by name since are newer, but they are not all of them.
func (d *Dir) completeBareClone(head string) {
	origin := d.Remotes["origin"]
	tracks := strings.Contains(strings.Join(d.Config.All("remote.origin.fetch"), " "), ":refs/remotes/")
	if tracks || len(origin.Branches) == 0 {
		return
	}
	for name, id := range d.Local {
		if origin.Branches[name] == "" {
			origin.Branches[name], origin.Stored[name] = id, headsPrefix+name
		}
	}
	origin.Default = cmp.Or(origin.Default, head)
	d.Remotes["origin"] = origin
}

func headBranch(git program) string {
	ref, _ := git.run("", "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.TrimSpace(ref), headsPrefix)
}

// mapping is a refspec: it says which of a remote's refs are stored under which names here.
type mapping struct{ remote, source, stored string }

// readRemotes fills in Remotes, but for their branches. It gives their mappings, the most specific first.
func (d *Dir) readRemotes() []mapping {
	var mappings []mapping
	for _, name := range d.Config.names("remote", "url") {
		narrow, wide := false, false
		for _, refspec := range d.Config.All("remote." + name + ".fetch") {
			source, stored, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
			if stored != "" && !strings.HasPrefix(source, "refs/") {
				source = headsPrefix + source
			}
			isOneTag := strings.HasPrefix(source, "refs/tags/") && !strings.Contains(source, "*")
			narrow = narrow || strings.HasPrefix(source, headsPrefix) || isOneTag
			wide = wide || source == headsPrefix+"*" || source == "refs/*"
			mappings = append(mappings, mapping{name, source, stored})
		}
		// A fetch by hand stores branches in the usual place, whatever the config says.
		mappings = append(mappings, mapping{name, headsPrefix + "*", "refs/remotes/" + name + "/*"})
		d.Remotes[name] = Remote{
			URL: d.Config.expandURL(d.Config.All("remote." + name + ".url")[0]), SomeBranches: narrow && !wide,
			Branches: map[string]string{}, Stored: map[string]string{},
		}
	}
	slices.SortStableFunc(mappings, func(a, b mapping) int { return cmp.Compare(len(b.stored), len(a.stored)) })
	return mappings
}

// branchOf names the branch that a ref tracks. The name is empty for any other ref, such as a pull request's.
func branchOf(ref string, mappings []mapping) (remote, name string) {
	for _, m := range mappings {
		before, after, wild := strings.Cut(m.stored, "*")
		rest, starts := strings.CutPrefix(ref, before)
		if middle, ends := strings.CutSuffix(rest, after); starts && ends && (wild || middle == "") &&
			strings.HasPrefix(before, "refs/remotes/") {
			if name, isBranch := strings.CutPrefix(strings.Replace(m.source, "*", middle, 1), headsPrefix); isBranch {
				return m.remote, name
			}
			break
		}
	}
	return "", ""
}

// Upstream names the remote and the branch there that a local branch pulls from. Both are empty if it tracks
// anything else, such as a local branch, or a pull request after `gh pr checkout`.
func (d *Dir) Upstream(branch string) (remote, name string) {
	remote = d.Config.Get("branch." + branch + ".remote")
	name, isBranch := strings.CutPrefix(d.Config.Get("branch."+branch+".merge"), headsPrefix)
	if _, known := d.Remotes[remote]; !known || !isBranch {
		return "", ""
	}
	return remote, name
}
