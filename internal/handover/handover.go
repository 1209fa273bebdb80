// Package handover describes how far a confirmed answer has got into its repository: what each
// long-lived branch holds, and what became of the pull requests. It is plain data, stored as JSON.
package handover

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// BranchStem is part of the name of every branch that carries a pull request of ours.
const BranchStem = gitnames.ConfigBranchStem

// Facts is the repository as it was last read. The zero value has not been read.
type Facts struct {
	// Answer is the Fingerprint of the config that the branches were compared with.
	Answer string `json:"answer,omitempty"`
	// Proposed is the Fingerprint of the config that the pull requests were last brought up to.
	Proposed string `json:"proposed,omitempty"`
	// Branches has the work branch, then the default branch, then each other long-lived branch
	// that holds the file or the block, or has had a pull request. All of them exist.
	Branches []Branch `json:"branches,omitempty"`
	// Problem says why the last attempt to open or update pull requests failed as a whole.
	Problem string `json:"problem,omitempty"`
}

// Branch is one long-lived branch.
type Branch struct {
	Name string `json:"name"`
	// Required marks the work branch and the default branch, which must hold the file and the block.
	// Any other branch may lack them, but must not hold an outdated one.
	Required bool     `json:"required,omitempty"`
	File     Standing `json:"file"`  // vcs-config.yml
	Block    Standing `json:"block"` // the block in AGENTS.md, and the other agents' pointers to it
	// Pull is our newest pull request into the branch, leaving out any that we closed ourselves.
	Pull *Pull `json:"pull,omitempty"`
	// Problem says why no pull request can bring the branch up to date, and what a maintainer can do.
	Problem string `json:"problem,omitempty"`
}

// Standing is how a file or a block compares with the answer.
type Standing string

// The standings.
const (
	Missing  Standing = "missing"
	Outdated Standing = "outdated" // it says something else, or is not valid
	Current  Standing = "current"
	Unknown  Standing = "unknown" // it could not be read, and the branch's Problem says why
)

// Pull is a pull request of ours.
type Pull struct {
	Number int       `json:"number"`
	URL    string    `json:"url"`
	State  PullState `json:"state"`
	// Outdated marks an open one that does not carry the answer.
	Outdated bool `json:"outdated,omitempty"`
	// BaseDigest identifies the file and the block that its base held when it was opened.
	BaseDigest string `json:"base_digest,omitempty"`
}

// PullState is what became of a pull request.
type PullState string

// The states of a pull request.
const (
	Open   PullState = "open"
	Merged PullState = "merged"
	Closed PullState = "closed" // by a person, so only a person's tick brings another
)

// Fingerprint identifies what a config says. It leaves out who confirmed it, when and why.
func Fingerprint(c vcsconfig.Config) string {
	said, _ := json.Marshal(c.Normal().Content()) // plain data
	sum := sha256.Sum256(said)
	return hex.EncodeToString(sum[:8])
}

// Describes reports whether the facts were read for this answer. If not, they say nothing about it.
func (f Facts) Describes(c vcsconfig.Config) bool { return f.Answer == Fingerprint(c) }

// Pending lists the branches that need a change.
func (f Facts) Pending() []Branch {
	return slices.DeleteFunc(slices.Clone(f.Branches), func(b Branch) bool { return !b.NeedsChange() })
}

// NeedsChange reports whether the file or the block must be added or replaced.
func (b Branch) NeedsChange() bool { return b.Needs(b.File) || b.Needs(b.Block) }

// Needs reports whether a file or a block of this standing must be written on the branch.
func (b Branch) Needs(s Standing) bool { return s == Outdated || b.Required && s != Current }

// HasPull reports whether the branch's pull request is in the given state.
func (b Branch) HasPull(state PullState) bool { return b.Pull != nil && b.Pull.State == state }
