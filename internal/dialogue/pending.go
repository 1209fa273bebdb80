package dialogue

import (
	"errors"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Placeholders until vcsconfig can set and list conventions.

type pendingEntry struct {
	Key, Label string
	Values     []string
}

func pendingSet(*vcsconfig.Conventions, string, string) error { return errors.ErrUnsupported }

func pendingEntries(vcsconfig.Conventions) []pendingEntry { return nil }

func pendingDrifted(_, _ detect.Result) bool { return false }
