package vcsconfig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise/internal/workflow"
)

const (
	rootKey   = "vcs_config"
	leastLine = "a line such as `workflow: github-flow`"
)

// sections lists the keys that each mapping takes. The top level is "".
var sections = map[string][]string{
	"": {rootKey},
	rootKey: {
		"format_version", "type", "workflow", "details", "detection_method", "confidence_score", "detection_evidence",
		"conventions", "corrected", "uncertain_rules", "gone_branches", "adaptations", "confirmed_by", "confirmed_at",
		"cache", "notes", "default_for_account", "inherited_from",
	},
	"conventions":   Keys(),
	"gone_branches": branchKeys,
	"adaptations":   {"artifact_format", "terminology", "commit_style"},
	"cache":         {"detected_at", "valid_until"},
}

var listKeys = []string{"notes", "detection_evidence", "corrected", "uncertain_rules"}

var sectionOrder = []string{"", rootKey, "conventions", "adaptations", "cache"}

var keysByLetters = func() map[string]string {
	byLetters := map[string]string{}
	for _, keys := range sections {
		for _, key := range keys {
			byLetters[workflow.Letters(key)] = key
		}
	}
	return byLetters
}()

// canonicalKey is our spelling of a key, or empty for one that is not ours.
func canonicalKey(typed string) string { return keysByLetters[workflow.Letters(typed)] }

// Parse reads a config file, as YAML or JSON. A mistake in it is an *Error.
func Parse(data []byte) (Config, error) {
	document, err := readYAML(data)
	if err != nil {
		return Config{}, err
	}
	if document == nil {
		return Config{}, &Error{Line: 1, Message: "the file is empty: it needs at least " + leastLine}
	}
	var c Config
	top, section := document.Content[0], ""
	if indexOf(top, rootKey) < 0 && (indexOf(top, "workflow") >= 0 || indexOf(top, "type") >= 0) {
		section = rootKey
	}
	if err := c.readSection(section, top); err != nil {
		return Config{}, err
	}
	if c.Workflow == "" && (c.Type == "" || c.Type == Git) {
		return Config{}, errorAt(top, "`workflow` is missing: add %s under `%s`", leastLine, rootKey)
	}
	c.upgrade()
	return c.Normal(), nil
}

func (c *Config) readSection(section string, mapping *yaml.Node) error {
	if isNull(mapping) {
		return nil
	}
	if mapping.Kind != yaml.MappingNode {
		return errorAt(mapping, "expected lines of `key: value` here, with a space after the colon")
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := pair[0], pair[1]
		key := canonicalKey(name.Value)
		if !slices.Contains(sections[section], key) {
			if err := checkUnknownKey(section, name); err != nil {
				return err
			}
			continue
		}
		if line, twice := seen[key]; twice {
			return errorAt(name, "`%s` is already set on line %d: keep one", key, line)
		}
		seen[key] = name.Line
		if err := c.readValue(section, key, value); err != nil {
			if located := (*Error)(nil); errors.As(err, &located) {
				return err
			}
			return errorAt(name, "`%s`: %v", key, err)
		}
	}
	return nil
}

// checkUnknownKey lets people's own keys and later versions' pass, but not one
// that is ours misplaced or misspelled, which would be ignored unnoticed.
func checkUnknownKey(section string, name *yaml.Node) error {
	if name.ShortTag() == "!!merge" {
		return errorAt(name, "`<<` is not supported: write the keys out")
	}
	if before, _, joined := strings.Cut(name.Value, ":"); joined && canonicalKey(before) != "" {
		return errorAt(name, "put a space after the colon in %s", quote(name.Value))
	}
	for _, home := range sectionOrder {
		switch key := canonicalKey(name.Value); {
		case key == rootKey:
			return errorAt(name, "`%s` belongs at the top of the file, once", key)
		case slices.Contains(sections[home], key):
			return errorAt(name, "`%s` belongs directly under `%s`: move it or fix its indentation", key, home)
		}
	}
	plain := workflow.Letters(name.Value)
	for _, key := range sections[section] {
		if len(plain) < 2*len(key) && levenshtein.ComputeDistance(plain, workflow.Letters(key)) <= min(2, len(key)/4) {
			return errorAt(name, "there is no key %s: did you mean `%s`?", quote(name.Value), key)
		}
	}
	if convention, ok := ConventionNamed(name.Value); ok && section == "conventions" {
		return errorAt(name, "there is no key %s: did you mean `%s`?", quote(name.Value), convention.Key)
	}
	return nil
}

func (c *Config) readValue(section, key string, node *yaml.Node) (err error) {
	if _, isSection := sections[key]; isSection {
		return c.readSection(key, node)
	}
	switch section {
	case "conventions":
		return c.Conventions.readValue(key, node)
	case "gone_branches":
		return c.Gone.readValue(key, node)
	}
	values, err := scalars(node, slices.Contains(listKeys, key))
	if err != nil || len(values) == 0 {
		return err
	}
	switch text := values[0]; key {
	case "format_version":
		if c.FormatVersion, err = strconv.Atoi(text); err != nil || c.FormatVersion < 1 {
			return fmt.Errorf("%s is not a version, like `%d`", quote(text), FormatVersion)
		}
	case "default_for_account":
		text, err = yesOrNo.read(text)
		c.DefaultForAccount = text == "yes"
	case "inherited_from":
		c.InheritedFrom = text
	case "type":
		return readChoice(&c.Type, systems, text)
	case "workflow":
		var known bool
		if c.Workflow, known = workflow.Parse(text); !known {
			return notOneOf(text, workflowNames())
		}
	case "details":
		if c.Details = text; utf8.RuneCountInString(text) > MaxDetails {
			return fmt.Errorf("shorten it to %d characters", MaxDetails)
		}
	case "notes":
		c.Notes = values
	case "detection_method":
		return readChoice(&c.DetectionMethod, methods, text)
	case "confidence_score":
		c.ConfidenceScore, err = readScore(text)
	case "detection_evidence":
		c.DetectionEvidence = values
	case "corrected":
		c.Corrected = readKeys(values)
	case "uncertain_rules":
		c.Uncertain = readKeys(values)
	case "confirmed_by":
		c.ConfirmedBy = text
	case "confirmed_at":
		c.ConfirmedAt, err = readTime(text)
	case "artifact_format":
		return readChoice(&c.Adaptations.ArtifactFormat, artifactFormats, text)
	case "terminology":
		return readChoice(&c.Adaptations.Terminology, terminologies, text)
	case "commit_style":
		return readChoice(&c.Adaptations.CommitStyle, commitStyles, text)
	case "detected_at":
		c.Cache.DetectedAt, err = readTime(text)
	case "valid_until":
		c.Cache.ValidUntil, err = readTime(text)
	}
	return err
}

// readKeys spells keys our way. Normal leaves out the unknown ones, which may be a later version's.
func readKeys(typed []string) (keys []string) {
	for _, name := range listToken.FindAllString(strings.Join(typed, ","), -1) {
		keys = append(keys, cmp.Or(Describe(name).Key, name))
	}
	return keys
}

func (c *Conventions) readValue(key string, node *yaml.Node) error {
	convention, _ := ConventionNamed(key)
	values, err := scalars(node, convention.IsList())
	if err != nil || len(values) == 0 {
		return err
	}
	if convention.IsList() && node.Kind == yaml.ScalarNode {
		values, _ = convention.split(values[0]) // In a file, every word is an item.
	}
	for i := range values {
		if strings.ContainsAny(values[i], "“‘") && node.Style == 0 { // A word processor's quotes.
			values[i] = unquote(values[i])
		}
	}
	// No fixed value is "none" but a commit style, so elsewhere it can only mean that there is no such rule.
	if err := convention.put(c, values); err != nil && (len(values) != 1 || !strings.EqualFold(values[0], "none")) {
		return err
	}
	return nil
}

// scalars returns values as they were written, so that 1.10 and no stay branch names.
func scalars(node *yaml.Node, many bool) ([]string, error) {
	items := []*yaml.Node{node}
	if many && node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var values []string
	for _, item := range items {
		if item.Kind != yaml.ScalarNode || (item.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(item.Tag, "!!")) {
			return nil, errors.New("expected a single value: put it in quotes if it holds `: ` or starts with a symbol")
		}
		if text := strings.TrimSpace(item.Value); text != "" && !isNull(item) {
			values = append(values, text)
		}
	}
	return values, nil
}

func readChoice[T ~string](into *T, among choice, typed string) error {
	value, err := among.read(typed)
	*into = T(value)
	return err
}

func workflowNames() []string {
	var names []string
	for _, name := range slices.Concat(workflow.Standard, []workflow.Name{workflow.Custom, workflow.None}) {
		names = append(names, string(name))
	}
	return names
}

func readScore(typed string) (float64, error) {
	score, err := strconv.ParseFloat(typed, 64)
	if inRange := score >= 0 && score <= 1; err != nil || !inRange {
		return 0, fmt.Errorf("%s is not a number from 0 to 1, like `0.96`", quote(typed))
	}
	return score, nil
}

func readTime(typed string) (time.Time, error) {
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05",
		time.DateTime, "2006-01-02 15:04", time.DateOnly,
	} {
		at, err := time.Parse(layout, strings.ToUpper(typed))
		if year := at.UTC().Year(); err == nil && year >= 1 && year <= 9999 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s is not a time like `2027-01-04T10:31:00Z` or a date like `2027-01-04`",
		quote(typed))
}
