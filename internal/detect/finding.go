package detect

import (
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Claim says what the source asks for, in inline Markdown that follows the source's name.
// Written is our value for the rule, which the file may never spell out.
func (f Finding) Claim() string {
	written := phrase.ShortCode(f.Written, 100)
	switch f.Key {
	case vcsconfig.WorkBranchKey:
		return "sends changes to " + written
	case vcsconfig.BranchPrefixesKey:
		return "asks for branch names that start with " + written
	case vcsconfig.ChangelogPathKey:
		return "asks for changelog entries in " + written
	case vcsconfig.CommitStyleKey:
		return "asks for Conventional Commits"
	case vcsconfig.SignOffKey:
		return "asks for a sign-off"
	}
	return "asks for the " + strings.ReplaceAll(f.Key, "_", " ") + " " + written
}
