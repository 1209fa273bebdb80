package vcsconfig

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/phrase"
)

var update = flag.Bool("update", false, "rewrite the JSON Schema and the manual's table")

const schemaPath = "../../api/vcs-config.schema.json"

func TestGeneratedSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(schema(t), "", "  ")
	require.NoError(t, err)
	holdsGenerated(t, schemaPath, string(want)+"\n")
}

func TestGeneratedManualIsCurrent(t *testing.T) {
	const manualPath, heading = "../../docs/config.md", "| Key | Example | Meaning |\n|---|---|---|\n"
	table := heading
	for _, convention := range AllConventions {
		example, meaning := convention.Example, convention.Meaning
		if convention.IsList() {
			example = "[" + example + "]"
		}
		if choices := convention.Choices(); len(choices) > 0 {
			meaning += " Takes " + phrase.List(phrase.Codes(choices), "or") + "."
		}
		table += fmt.Sprintf("| `%s` | `%s` | %s |\n", convention.Key, example, meaning)
	}
	manual, err := os.ReadFile(manualPath)
	require.NoError(t, err)
	before, rest, found := strings.Cut(string(manual), heading)
	require.True(t, found)
	_, after, _ := strings.Cut(rest, "\n\n")
	holdsGenerated(t, manualPath, before+table+"\n"+after)
}

func holdsGenerated(t *testing.T, path, want string) {
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got), "run go generate ./internal/vcsconfig")
}

// schema is inferred from the structs, and so also shows that the parser knows every field.
func schema(t *testing.T) *jsonschema.Schema {
	root, err := jsonschema.For[Document](nil)
	require.NoError(t, err)
	root.Schema, root.Title = "https://json-schema.org/draft/2020-12/schema", "vcs-config.yml"
	root.Description = "How a team branches, merges and releases, as a person confirmed it."
	config := root.Properties[rootKey]

	about := map[string]string{
		"format_version": "2 where every rule is a value. " +
			"Without it, the textbook's hotfixes and backports are implied.",
		"default_for_account": "In an account's .github repository: this is the answer for each repository " +
			"that has none, and whose history agrees.",
		"inherited_from": "Only in a served config: the repository whose default this is, " +
			"or just the account if that repository is private.",
		"corrected": "The conventions that a person set or cleared, which no detection may replace.",
		"uncertain_rules": "The conventions that are not settled. Agents are told so, " +
			"and the check fails nothing on them.",
		"gone_branches":    "Only in a served config: the confirmed branches that do not exist now.",
		"type":             "The version control system. The default is git.",
		"workflow":         "The branching workflow. Required with Git.",
		"details":          "The team's own words. Agents are told that they come first.",
		"notes":            "The App's notes on the answer, such as that a transition is under way.",
		"detection_method": "Where the answer came from. The default is user-selected.",
		"confidence_score": "How sure Branchwise was of the proposal that a person confirmed, " +
			"or 1 where they named the workflow themselves. The answer holds whatever the score.",
		"detection_evidence": "What the detector saw, as Markdown sentences.",
		"conventions":        "The settings that people and agents act on. An absent one is not known.",
		"adaptations":        "How an agent shapes its output. Derived where absent.",
		"confirmed_by":       "Who gave the answer.",
		"confirmed_at":       "When it was given.",
		"cache":              "When the detection behind it ran, and until when that is valid.",
	}
	for key, property := range config.Properties {
		require.Contains(t, about, key)
		property.Description = about[key]
	}
	enums := map[string][]string{
		"type": systems.values, "workflow": workflowNames(), "detection_method": methods.values,
		"artifact_format": artifactFormats.values, "terminology": terminologies.values,
	}
	for _, convention := range AllConventions {
		config.Properties["conventions"].Properties[convention.Key].Description = convention.Meaning
		enums[convention.Key] = convention.Choices()
	}
	gone := config.Properties["gone_branches"]
	maps.DeleteFunc(gone.Properties, func(key string, _ *jsonschema.Schema) bool {
		return !slices.Contains(branchKeys, key)
	})
	gone.PropertyOrder = branchKeys
	objects := map[string]*jsonschema.Schema{"": root, rootKey: config}
	for _, section := range []string{"conventions", "gone_branches", "adaptations", "cache"} {
		objects[section] = config.Properties[section]
	}
	for section, object := range objects {
		require.ElementsMatch(t, sections[section], slices.Collect(maps.Keys(object.Properties)))
		object.Required, object.AdditionalProperties = nil, nil
		for key, property := range object.Properties {
			for _, value := range enums[key] {
				values := cmp.Or(property.Items, property)
				values.Enum = append(values.Enum, value)
			}
			if property.Items != nil {
				property.Types, property.Type, property.MaxItems = nil, "array", new(maxListed)
			}
			if slices.Contains([]string{"confirmed_at", "detected_at", "valid_until"}, key) {
				property.Format = "date-time"
			}
		}
	}
	root.Required = []string{rootKey}
	config.If = &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"type": {Const: new(any(Git))}}}
	config.Then = &jsonschema.Schema{Required: []string{"workflow"}}
	config.Properties["details"].MaxLength = new(MaxDetails)
	score := config.Properties["confidence_score"]
	score.Minimum, score.Maximum = new(0.0), new(1.0)
	return root
}
