// Package vcsconfig is the confirmed answer: the record that is stored, served,
// and written to vcs-config.yml.
package vcsconfig

import (
	"time"

	"github.com/branchwise/branchwise/internal/workflow"
)

// Path is where a Git repository keeps its config.
const Path = ".github/vcs-config.yml"

// Document is a config as files and the HTTP API hold it.
type Document struct {
	Config Config `json:"vcs_config"`
}

// Config is how a team branches, merges and releases, as a person confirmed it.
type Config struct {
	Type              System        `json:"type"`
	Workflow          workflow.Name `json:"workflow"`
	Details           string        `json:"details"`
	DetectionMethod   Method        `json:"detection_method"`
	ConfidenceScore   float64       `json:"confidence_score"`
	DetectionEvidence []string      `json:"detection_evidence"`
	Conventions       Conventions   `json:"conventions"`
	Adaptations       Adaptations   `json:"adaptations"`
	ConfirmedBy       string        `json:"confirmed_by"`
	ConfirmedAt       time.Time     `json:"confirmed_at,omitzero"`
	Cache             Cache         `json:"cache,omitzero"`
}

// System is a version control system.
type System string

// The values of Config.Type.
const (
	Git          System = "git"
	Subversion   System = "svn"
	Perforce     System = "perforce"
	Mercurial    System = "mercurial"
	TFS          System = "tfs"
	NoSystem     System = "none"
	CustomSystem System = "custom"
)

// Method says where an answer came from.
type Method string

// The values of Config.DetectionMethod.
const (
	AutoDetected Method = "auto-detected" // detected, and confirmed as it was
	UserSelected Method = "user-selected" // chosen by a person
	Hybrid       Method = "hybrid"        // detection and a person's answers together
)

// Conventions are the settings that people and agents act on. An empty one is not known.
type Conventions struct {
	WorkBranch       string   `json:"work_branch,omitempty"`
	DefaultBranch    string   `json:"default_branch,omitempty"`
	ProductionBranch string   `json:"production_branch,omitempty"`
	HotfixBase       string   `json:"hotfix_base,omitempty"`
	ReleaseBranches  []string `json:"release_branches,omitempty"` // newest first
	Environments     []string `json:"environments,omitempty"`     // in order of promotion, after the work branch
	BranchPrefixes   []string `json:"branch_prefixes,omitempty"`  // with their separator: "feature/"
	TicketPattern    string   `json:"ticket_pattern,omitempty"`   // a regular expression found in branch names
	MergeMethod      string   `json:"merge_method,omitempty"`     // merge, squash or rebase
	CommitStyle      string   `json:"commit_style,omitempty"`     // conventional, team-specific or none
	SignOff          bool     `json:"sign_off,omitempty"`
	TagPattern       string   `json:"tag_pattern,omitempty"` // a shape such as "vX.Y.Z"
}

// Adaptations tell an agent how to shape its output.
type Adaptations struct {
	ArtifactFormat string `json:"artifact_format"`
	Terminology    string `json:"terminology"`
	CommitStyle    string `json:"commit_style"`
}

// Cache dates the detection behind a config.
type Cache struct {
	DetectedAt time.Time `json:"detected_at"`
	ValidUntil time.Time `json:"valid_until"`
}
