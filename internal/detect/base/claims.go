package base

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
)

// Facts is what the evidence is drawn from.
type Facts struct {
	*history.History
	Claims []stated.Claim
}

// Nominated lists the branches that guides call the base of an everyday or a breaking change.
// A tool's settings may name one that only the tool uses.
func Nominated(claims []stated.Claim) (names []string) {
	keys := []string{stated.WorkBranch, stated.FixBranch, stated.BreakingBranch}
	for _, claim := range claims {
		if !claim.Denied && !claim.Enforced && slices.Contains(keys, claim.Key) {
			names = append(names, claim.Values...)
		}
	}
	return names
}

// Claim finds the most trustworthy statement that a key has this value, or any value if that is empty.
func (f Facts) Claim(key, value string) *stated.Claim {
	if i := slices.IndexFunc(f.Claims, func(c stated.Claim) bool { return f.gives(c, key, value) }); i >= 0 {
		return &f.Claims[i]
	}
	return nil
}

// means reports whether a name or a description in a file stands for a value.
func (f Facts) means(written, value string) bool {
	switch written {
	case stated.Default:
		return value == f.Snapshot.DefaultBranch
	case stated.CurrentRelease:
		return value == f.currentReleaseLine()
	case stated.OldestMaintained:
		return slices.ContainsFunc(f.SidesIn(history.Maintained), func(s history.Side) bool { return s.Name == value })
	case stated.NextMinor:
		return f.isNextMinor(value)
	case stated.NextMajor:
		return f.isNextMajor(value)
	}
	return written == value
}

func (f Facts) states(key, value string) float64 { return is(f.Claim(key, value) != nil) }

func (f Facts) gives(claim stated.Claim, key, value string) bool {
	return claim.Key == key && !claim.Denied && slices.ContainsFunc(claim.Values, func(written string) bool {
		return value == "" || f.means(written, value)
	})
}

// trust is 1 if a guide that contributors read first plainly gives a key this value, and a half if any file does.
func (f Facts) trust(key, value string) (trust float64) {
	for _, c := range f.Claims {
		if f.gives(c, key, value) {
			trust = max(trust, 0.5+is(c.ForContributors() && !c.Vague && len(c.Values) == 1)/2)
		}
	}
	return trust
}

// divides reports whether one guide sends features to one branch, and fixes only to another.
func (f Facts) divides(features, fixes string) bool {
	return f.Claim(stated.FixBranch, features) == nil && slices.ContainsFunc(f.Claims, func(fix stated.Claim) bool {
		return f.gives(fix, stated.FixBranch, fixes) && slices.ContainsFunc(f.Claims, func(c stated.Claim) bool {
			return c.Path == fix.Path && f.gives(c, stated.WorkBranch, features)
		})
	})
}

// currentReleaseLine is the newest series that has had a release, unless that is the trunk.
func (f Facts) currentReleaseLine() string {
	if len(gitnames.VersionIn(f.Work)) > 1 && !f.IsUnreleased(f.Work) {
		return ""
	}
	for _, line := range f.SidesIn(history.Maintained) {
		if history.IsSeries(line.Name) && !f.IsUnreleased(line.Name) {
			return line.Name
		}
	}
	return ""
}

// major is the major version that the trunk makes, or -1 if nothing shows it.
func (f Facts) major() int {
	return append(append(gitnames.VersionIn(f.Work), f.LatestVersion()...), -1)[0]
}

func (f Facts) isNextMinor(name string) bool {
	version := gitnames.VersionIn(name)
	return gitnames.NamedFor(name) == "feature" || len(version) > 0 && version[0] == f.major() &&
		(f.IsUnreleased(name) || f.Role(f.Work) == history.Versioned && gitnames.CompareLines(name, f.Work) > 0)
}

func (f Facts) isNextMajor(name string) bool {
	version := gitnames.VersionIn(name)
	return gitnames.NamedFor(name) == "breaking" ||
		len(version) > 0 && version[0] > f.major() && (f.IsUnreleased(name) || f.Role(f.Work) == history.Versioned)
}
