package gitdir

import (
	"fmt"
	"os/exec"
	"strings"
)

// Reftable reports whether refs are kept in Git's binary format, which only git itself reads.
func (d *Dir) Reftable() bool { return d.option("extensions", "refStorage") == "reftable" }

// ReftableRefs asks git for every ref in a Git folder, HEAD included. A symbolic one gives "ref: TARGET".
func ReftableRefs(folder string) (map[string]string, error) {
	git := func(args ...string) (string, error) {
		out, err := exec.Command("git", append([]string{"--git-dir", folder}, args...)...).Output()
		return strings.TrimSpace(string(out)), err
	}
	listing, err := git("for-each-ref", "--include-root-refs", "--format=%(refname) %(if)%(symref)%(then)"+symbolic+"%(symref)%(else)%(objectname)%(end)")
	if err != nil {
		return nil, fmt.Errorf("%s keeps its refs in a reftable, which needs the git program, 2.45 or later: %w", folder, err)
	}
	refs := map[string]string{}
	for line := range strings.Lines(listing) {
		name, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = target
	}
	if refs["HEAD"] == "" { // its branch has no commit yet
		branch, _ := git("symbolic-ref", "HEAD")
		refs["HEAD"] = symbolic + branch
	}
	return refs, nil
}
