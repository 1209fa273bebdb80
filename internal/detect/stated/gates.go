package stated

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var fragmentType = pattern(`^[a-z_-]{1,20}$`)

// readTowncrier claims the name that towncrier gives a fragment: an issue, a type, and the changelog's extension.
func readTowncrier(s *settings) []Claim {
	line := s.lineOf("[tool.towncrier")
	if line == 0 {
		return nil
	}
	types := s.lookUp("tool towncrier type directory")
	for _, table := range below(s.root(), "tool", "towncrier", "fragment") {
		for i := 0; i < len(table.Content); i += 2 {
			types = append(types, table.Content[i].Value)
		}
	}
	types = slices.DeleteFunc(types, func(name string) bool { return !fragmentType().MatchString(name) })
	if len(types) == 0 {
		types = []string{"feature", "bugfix", "doc", "removal", "misc"}
	}
	extension := ".rst"
	if file := s.lookUp("tool towncrier filename"); len(file) > 0 && path.Ext(file[0]) == ".md" {
		extension = ".md"
	}
	name := "{ticket}.{type=" + strings.Join(types, ",") + "}" + extension
	return []Claim{{Key: ChangelogName, Values: []string{name}, Line: line}}
}

var (
	// The actions that check labels each have their own name for the list, and another for the labels they refuse.
	labelsSetting = pattern(`(?i)^((required|valid)[-_]?)?(labels?)?[-_]?(any|all|any[-_]?of|one[-_]?of)?$`)
	checksLabels  = pattern(`(?i)(requir|enforc|verif|check).*label|label.*(requir|enforc|verif|check)`)
	// missingLabel is a script that fails at once unless some label is, or starts with, a text. It turns the test
	// round before or after it, or leaves that to jq.
	missingLabel = pattern(`(?im)(!?)[\w.]*labels\b[^\n!&|]*?(startsWith\(|includes\(|===? *)["']([^"'\n]+)["']\)+` +
		`(;?\s*if \(!\w+\)|['\s\\]*\| jq)?\s*\{?\s*(process\.exit\(1|core\.setFailed|throw |-e$)`)
	plainLabel = pattern(`^[\pL\pN\p{So}][\pL\pN\p{So} :/._-]{0,49}\*?$`)
)

// requiredLabels reads a workflow that fails a pull request which has none of some labels.
func requiredLabels(s *settings) []Claim {
	line := s.lineOf("labeled")
	if line == 0 {
		return nil
	}
	var labels []string
	if found := missingLabel().FindStringSubmatch(s.Text); found != nil && (found[1] == "") != (found[4] == "") {
		if labels = found[3:4]; strings.EqualFold(found[2], "startsWith(") {
			labels[0] += "*"
		}
	}
	for _, steps := range below(s.root(), "jobs", "steps") {
		for _, step := range steps.Content {
			if labels == nil {
				labels = labelsOfStep(step)
			}
		}
	}
	labels = slices.DeleteFunc(labels, func(label string) bool { return !plainLabel().MatchString(label) })
	if len(labels) == 0 {
		return nil
	}
	return []Claim{{Key: RequiredLabels, Values: labels, Line: line}}
}

func labelsOfStep(step *yaml.Node) (labels []string) {
	setting := func(key string) string { return strings.Join(texts(below(step, key)...), "") }
	if !checksLabels().MatchString(setting("uses")) || setting("count") == "0" || setting("mode") == "maximum" {
		return nil
	}
	for _, inputs := range slices.Concat(below(step, "with"), below(step, "env")) {
		for i := 1; i < len(inputs.Content) && labels == nil; i += 2 {
			if !labelsSetting().MatchString(inputs.Content[i-1].Value) {
				continue
			}
			for label := range strings.SplitSeq(strings.ReplaceAll(inputs.Content[i].Value, "\n", ","), ",") {
				labels = including(labels, strings.Replace(strings.Trim(label, ` "'^`), ".*", "*", 1))
			}
		}
	}
	return labels
}
