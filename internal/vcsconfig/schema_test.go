package vcsconfig

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the published JSON Schema")

const schemaPath = "../../api/vcs-config.schema.json"

func TestPublishedSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(schema(t), "", "  ")
	require.NoError(t, err)
	want = append(want, '\n')
	if *update {
		require.NoError(t, os.WriteFile(schemaPath, want, 0o644))
	}
	got, err := os.ReadFile(schemaPath)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got), "run go test ./internal/vcsconfig -update")
}

// schema is inferred from the structs, and so also shows that the parser knows every field.
func schema(t *testing.T) *jsonschema.Schema {
	root, err := jsonschema.For[Document](nil)
	require.NoError(t, err)
	root.Schema, root.Title = "https://json-schema.org/draft/2020-12/schema", "vcs-config.yml"
	root.Description = "How a team branches, merges and releases, as a person confirmed it."
	config := root.Properties[rootKey]

	about := map[string]string{
		"type":               "The version control system. The default is git.",
		"workflow":           "The branching workflow. Required with Git.",
		"details":            "The team's own words, or the transition under way.",
		"detection_method":   "Where the answer came from. The default is user-selected.",
		"confidence_score":   "How sure Branchwise was of the proposal that a person confirmed, or 1 where they named the workflow themselves. The answer holds whatever the score.",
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
	for _, field := range conventions {
		config.Properties["conventions"].Properties[field.key].Description = field.about
	}
	enums := map[string][]string{
		"type": systems.values, "workflow": workflowNames(), "detection_method": methods.values, "merge_method": mergeMethods.values,
		"commit_style": commitStyles.values, "artifact_format": artifactFormats.values, "terminology": terminologies.values,
	}
	objects := map[string]*jsonschema.Schema{"": root, rootKey: config}
	for _, section := range []string{"conventions", "adaptations", "cache"} {
		objects[section] = config.Properties[section]
	}
	for section, object := range objects {
		require.ElementsMatch(t, sections[section], slices.Collect(maps.Keys(object.Properties)))
		object.Required, object.AdditionalProperties = nil, nil
		for key, property := range object.Properties {
			for _, value := range enums[key] {
				property.Enum = append(property.Enum, value)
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
