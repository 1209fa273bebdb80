package gitdir

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Refs are the branches and tags that a team shares, by short name.
type Refs struct {
	// Remote is the remote whose branches these are; empty when they are the repository's own.
	Remote string
	// OtherRemotes also have branches here.
	OtherRemotes []string
	Default      string // empty when there is no branch
	// DefaultGuessed is set when nothing in the repository names its default branch.
	DefaultGuessed bool
	Branches       map[string]string
	Tags           map[string]string // an annotated tag has its own id, not its commit's
	// Peeled gives the commit of an annotated tag's id, where that is known without reading the tag.
	Peeled map[string]string
}

const symbolic = "ref: "

// Refs reads the shared view of the repository. In a clone that is a remote's
// branches alone, because local ones may be stale or never pushed.
func (d *Dir) Refs() (Refs, error) {
	all, peeled, err := d.readRefs()
	if err != nil {
		return Refs{}, err
	}
	refs := Refs{Tags: under(all, "refs/tags/"), Peeled: peeled}
	remotes := map[string]map[string]string{}
	for name := range d.Remotes() {
		if branches := under(all, "refs/remotes/"+name+"/"); len(branches) > 0 {
			remotes[name] = branches
		}
	}
	checkedOut := strings.TrimPrefix(all["HEAD"], symbolic+"refs/heads/")
	named := ""
	if len(remotes) == 0 {
		refs.Branches = under(all, "refs/heads/")
		if d.option("core", "bare") == "true" || d.Worktree == "" {
			named = checkedOut
		}
	} else {
		refs.Remote = d.chooseRemote(remotes)
		refs.Branches = remotes[refs.Remote]
		delete(remotes, refs.Remote)
		refs.OtherRemotes = slices.Sorted(maps.Keys(remotes))
		prefix := "refs/remotes/" + refs.Remote + "/"
		named = strings.TrimPrefix(all[prefix+"HEAD"], symbolic+prefix)
	}
	refs.Default = firstOf(refs.Branches, named, "main", "master", "trunk", "develop", checkedOut)
	refs.DefaultGuessed = refs.Default != named && len(refs.Branches) > 1
	return refs, nil
}

// chooseRemote finds the project's own remote: the one set by `gh repo set-default`,
// else upstream if origin is merely a contributor's fork of it, else origin.
func (d *Dir) chooseRemote(remotes map[string]map[string]string) string {
	settings := d.Remotes()
	for _, name := range slices.Sorted(maps.Keys(remotes)) {
		if settings[name].Get("gh-resolved") == "base" {
			return name
		}
	}
	if origin, upstream := remotes["origin"], remotes["upstream"]; origin != nil && upstream != nil {
		const limit = 2000
		name := firstOf(origin, "develop", "main", "master")
		if distance := d.Graph(nil).Distance(upstream[name], origin[name], limit); !distance.AtLeast && distance.Ahead == 0 {
			return "upstream"
		}
	}
	return firstOf(remotes, "origin", "upstream")
}

// firstOf is the first preferred name that is present, else the first in name order.
func firstOf[V any](present map[string]V, preferred ...string) string {
	for _, name := range preferred {
		if _, ok := present[name]; ok {
			return name
		}
	}
	if len(present) == 0 {
		return ""
	}
	return slices.Min(slices.Collect(maps.Keys(present)))
}

func under(all map[string]string, prefix string) map[string]string {
	found := map[string]string{}
	for ref, target := range all {
		if name, ok := strings.CutPrefix(ref, prefix); ok && name != "HEAD" && !strings.HasPrefix(target, symbolic) {
			found[name] = target
		}
	}
	return found
}

func (d *Dir) readRefs() (all, peeled map[string]string, err error) {
	if d.Reftable() {
		all, err = ReftableRefs(d.Common)
		return all, nil, err
	}
	packed, err := os.ReadFile(filepath.Join(d.Common, "packed-refs"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, nil, err
	}
	all, peeled = make(map[string]string, len(packed)/64), map[string]string{}
	all["HEAD"] = readText(filepath.Join(d.Common, "HEAD"))
	previous := ""
	for line := range strings.Lines(string(packed)) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		if commit, ok := strings.CutPrefix(id, "^"); ok {
			peeled[previous] = commit
		} else if id != "#" {
			all[ref], previous = id, id
		}
	}
	for _, folder := range []string{"refs/heads", "refs/remotes", "refs/tags"} {
		err := fs.WalkDir(os.DirFS(d.Common), folder, func(ref string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(ref, ".lock") {
				return err
			}
			// Like git, pass over stray files such as .DS_Store.
			target := readText(filepath.Join(d.Common, ref))
			if len(target) == 2*d.objects.hashSize || strings.HasPrefix(target, symbolic) {
				all[ref] = target
			}
			return nil
		})
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, nil, err
		}
	}
	return all, peeled, nil
}
