package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise/internal/workflow"
)

// MaxPackSize is the most bytes that a pack may have.
const MaxPackSize = 32 << 10

const maxWeight = 1000

var packName = regexp.MustCompile(`^[\pL\pN][\pL\pN ._-]*$`)

// ParsePack reads a pack from YAML. An error names the line at fault.
func ParsePack(text []byte) (*Pack, error) {
	if len(text) > MaxPackSize {
		return nil, fmt.Errorf("a pack may have at most %d bytes", MaxPackSize)
	}
	var pack Pack
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&pack); err != nil && !errors.Is(err, io.EOF) {
		if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
			return nil, errors.New(mismatch.Errors[0])
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if path, problem := pack.fault(); problem != "" {
		return nil, fmt.Errorf("line %d: %s", lineOf(text, path), problem)
	}
	return &pack, nil
}

// YAML is the pack as a file holds it.
func (p *Pack) YAML() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(p), encoder.Close())
	return text.Bytes(), err
}

// fault finds the first thing wrong with a pack, and the keys that lead to it.
func (p *Pack) fault() (path []string, problem string) {
	switch {
	case !packName.MatchString(p.Name):
		return []string{"name"}, "the pack needs a name, of letters, digits, spaces, dots and dashes"
	case p.Scoring != Sum && p.Scoring != Softmax:
		return []string{"scoring"}, "scoring must be sum or softmax"
	case len(p.Workflows) == 0:
		return []string{"workflows"}, "the pack needs a rule for at least one workflow"
	case !(p.Penalties.Monorepo >= 0 && p.Penalties.Monorepo <= 1):
		return []string{"penalties", "monorepo"}, "a penalty must be from 0 to 1"
	case !(p.Penalties.Migration >= 0 && p.Penalties.Migration <= 1):
		return []string{"penalties", "migration"}, "a penalty must be from 0 to 1"
	}
	for _, name := range p.Priority {
		if !slices.Contains(workflow.Standard, name) {
			return []string{"priority"}, notAWorkflow(name)
		}
	}
	outOfRange := fmt.Sprintf("a weight must be a number from -%d to %[1]d", maxWeight)
	for _, name := range slices.Sorted(maps.Keys(p.Workflows)) {
		rule := p.Workflows[name]
		if !slices.Contains(workflow.Standard, name) {
			return []string{"workflows", string(name)}, notAWorkflow(name)
		}
		if !(math.Abs(rule.Base) <= maxWeight) {
			return []string{"workflows", string(name), "base"}, outOfRange
		}
		for _, signal := range slices.Sorted(maps.Keys(rule.Weights)) {
			path := []string{"workflows", string(name), "weights", signal}
			if !slices.ContainsFunc(Signals, func(s Signal) bool { return s.Name == signal }) {
				return path, fmt.Sprintf("there is no signal %q: docs/detection.md lists them", signal)
			}
			if !(math.Abs(rule.Weights[signal]) <= maxWeight) {
				return path, outOfRange
			}
		}
	}
	return nil, ""
}

func notAWorkflow(name workflow.Name) string {
	return fmt.Sprintf("%q is not one of %v", name, workflow.Standard)
}

// lineOf is the line of the last of the nested keys that the text has.
func lineOf(text []byte, path []string) int {
	line := 1
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return line
	}
	entries := document.Content[0].Content
	for _, key := range path {
		for entry := range slices.Chunk(entries, 2) {
			if len(entry) == 2 && entry[0].Value == key {
				line, entries = entry[0].Line, entry[1].Content
				break
			}
		}
	}
	return line
}
