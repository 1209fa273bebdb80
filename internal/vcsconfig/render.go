package vcsconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Normal is the config as Parse would read it back: defaults filled in, text bounded
// and visible, and without the conventions that Set would refuse. Everything is rendered from it.
func (c Config) Normal() Config {
	c.FormatVersion = max(c.FormatVersion, FormatVersion)
	if c.Type == "" && c.Workflow == workflow.None {
		c.Type = NoSystem
	}
	c.Type = cmp.Or(c.Type, Git)
	if c.Type == NoSystem {
		c.Workflow = cmp.Or(c.Workflow, workflow.None)
	}
	c.Workflow = cmp.Or(c.Workflow, workflow.Custom)
	c.DetectionMethod = cmp.Or(c.DetectionMethod, UserSelected)
	c.Details = phrase.Paragraphs(c.Details, MaxDetails)
	c.ConfirmedBy = phrase.OneLine(c.ConfirmedBy, maxPattern)
	c.InheritedFrom = phrase.OneLine(c.InheritedFrom, maxPattern)
	c.ConfidenceScore = math.Round(c.ConfidenceScore*1e4) / 1e4
	if c.DetectionMethod == UserSelected { // What a person named is no guess.
		c.ConfidenceScore = 1
	}

	c.separateNotes()
	c.Notes, c.DetectionEvidence = visibleLines(c.Notes), visibleLines(c.DetectionEvidence)
	c.Conventions, c.Gone = c.Conventions.valid(), c.Gone.valid()
	c.Corrected, c.Uncertain = inFileOrder(c.Corrected), inFileOrder(c.Uncertain)
	derived := AdaptationsFor(c)
	c.Adaptations = Adaptations{
		ArtifactFormat: cmp.Or(c.Adaptations.ArtifactFormat, derived.ArtifactFormat),
		Terminology:    cmp.Or(c.Adaptations.Terminology, derived.Terminology),
		CommitStyle:    cmp.Or(c.Conventions.CommitStyle, c.Adaptations.CommitStyle, derived.CommitStyle),
	}
	for _, at := range []*time.Time{&c.ConfirmedAt, &c.Cache.DetectedAt, &c.Cache.ValidUntil} {
		*at = at.UTC().Truncate(time.Second)
	}
	return c
}

func visibleLines(sentences []string) (lines []string) {
	for _, sentence := range sentences {
		if sentence = phrase.OneLine(sentence, maxEvidence); sentence != "" && len(lines) < maxListed {
			lines = append(lines, sentence)
		}
	}
	return lines
}

func inFileOrder(keys []string) []string {
	all := append(Keys(), DetailsKey)
	return distinct(slices.DeleteFunc(all, func(key string) bool { return !slices.Contains(keys, key) }))
}

// valid drops the values that Set would refuse.
func (c Conventions) valid() Conventions {
	for _, convention := range AllConventions {
		var kept []string
		for _, value := range convention.get(&c) {
			if value, err := convention.read(strings.TrimSpace(value)); err == nil && len(kept) < maxListed {
				kept = append(kept, value)
			}
		}
		convention.store(&c, kept)
	}
	return c
}

// Document wraps the normal form of c.
func (c Config) Document() Document {
	c = c.Normal()
	if c.DetectionEvidence == nil {
		c.DetectionEvidence = []string{}
	}
	return Document{Config: c}
}

// JSON is the config as the HTTP API serves it.
func (c Config) JSON() []byte {
	out, err := json.MarshalIndent(c.Document(), "", "  ")
	must(err)
	return append(out, '\n')
}

// YAML is the config as vcs-config.yml holds it.
func (c Config) YAML() []byte {
	out, err := encodeYAML(c.Document())
	must(err)
	return out
}

func encodeYAML(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// must guards the encoding of our own plain structs, which only a bug can fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
