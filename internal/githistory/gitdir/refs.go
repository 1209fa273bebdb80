package gitdir

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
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
}

const symbolic = "ref: "

// Refs reads the shared view of the repository. In a clone that is a remote's
// branches alone, because local ones may be stale or never pushed.
func (d *Dir) Refs() (Refs, error) {
	all, err := d.readRefs()
	if err != nil {
		return Refs{}, err
	}
	refs := Refs{Tags: under(all, "refs/tags/")}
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

func (d *Dir) readRefs() (map[string]string, error) {
	if d.Reftable() {
		return ReftableRefs(d.Common)
	}
	// Some tools share refs through a link, which go-git won't follow out of its folder.
	folder, err := filepath.EvalSymlinks(filepath.Join(d.Common, "refs"))
	if err != nil {
		return nil, err
	}
	refs, err := dotgit.New(osfs.New(filepath.Dir(folder))).Refs()
	if err != nil {
		return nil, fmt.Errorf("read the refs in %s: %w", d.Common, err)
	}
	all := make(map[string]string, len(refs))
	for _, ref := range refs {
		// Like git, pass over stray files such as .DS_Store.
		stray := ref.Type() == plumbing.HashReference && ref.Hash().IsZero() || strings.HasSuffix(ref.Name().String(), ".lock")
		if pair := ref.Strings(); !stray {
			all[pair[0]] = pair[1]
		}
	}
	return all, nil
}
