package vcsconfig

import (
	"cmp"
	"encoding/json"
	"regexp"
)

// FormatVersion is the version of the answers that are stored now, in which every rule is a value.
const FormatVersion = 2

// UnmarshalJSON opens a stored answer of any version.
func (c *Config) UnmarshalJSON(data []byte) error {
	type fields Config
	err := json.Unmarshal(data, (*fields)(c))
	c.upgrade()
	c.separateNotes()
	return err
}

// upgrade is all that knows of version 1, which has no number in it and implied the textbook's route
// for hotfixes and backports. It writes those rules out as values.
func (c *Config) upgrade() {
	if c.FormatVersion >= FormatVersion {
		return
	}
	c.FormatVersion = FormatVersion
	v := &c.Conventions
	if c.Workflow.Describe().Textbook.HotfixName != "" {
		v.HotfixBase = cmp.Or(v.HotfixBase, v.ProductionBranch, v.DefaultBranch)
	}
	// A fix branch or a label, added by hand, says that fixes may travel in another way.
	if len(v.ReleaseBranches) > 0 && v.FixBranch == "" && v.BackportLabel == "" {
		v.BackportMethod = cmp.Or(v.BackportMethod, CherryPick)
	}
}

// leadingNotes matches the very sentences that earlier releases wrote in front of the team's words.
var leadingNotes = regexp.MustCompile(`^(` + regexp.QuoteMeta(CompanyServerNote) + `)? ?(` +
	`In transition [^.]*\. New work follows [^.]*\.|` +
	regexp.QuoteMeta(PrototypeNote) + `|` + regexp.QuoteMeta(LastingNote) + `)? ?`)

func (c *Config) separateNotes() {
	match := leadingNotes.FindStringSubmatch(c.Details)
	if notes := distinct(match[1:]); len(notes) > 0 && len(c.Notes) == 0 {
		c.Notes, c.Details = notes, c.Details[len(match[0]):]
	}
}
