package stated

import (
	"path"
	"slices"
	"strings"
)

// The functions here turn what a setting holds into a claim's values. Each gives nothing for what it cannot validate.

func oneBranch(repo repository, names []string) []string {
	if live := repo.liveBranches(names); len(live) == 1 && len(slices.Compact(slices.Clone(names))) == 1 {
		return live
	}
	return nil
}

func firstBranch(repo repository, names []string) []string { return repo.liveBranches(names[:1]) }

var plainPath = pattern(`^[\w.-]{1,40}(/[\w.-]{1,40}){0,5}$`)

// fragmentFolder takes towncrier's own directory, which comes before those of its types of change.
func fragmentFolder(repo repository, paths []string) []string {
	folder := path.Clean(paths[0])
	top, _, _ := strings.Cut(folder, "/")
	if !plainPath().MatchString(folder) || !slices.Contains(repo.Paths, top+"/") {
		return nil
	}
	return []string{folder + "/"}
}

// hotfixPattern finds the hotfix branches among those that set a workflow off.
func hotfixPattern(_ repository, patterns []string) []string {
	for _, prefix := range []string{"hotfix/*", "hotfix-*"} {
		if slices.Contains(patterns, prefix) || slices.Contains(patterns, prefix+"*") {
			return []string{prefix}
		}
	}
	return nil
}

var commitType = pattern(`^[A-Za-z][A-Za-z0-9]{0,19}$`)

// commitTypes gives all the types or none, as a part of the list would forbid the rest.
func commitTypes(_ repository, lists []string) (types []string) {
	for name := range strings.FieldsFuncSeq(strings.Join(lists, " "), func(r rune) bool {
		return strings.ContainsRune(" \n\t,[]\"'", r)
	}) {
		if !commitType().MatchString(name) || len(types) == mostValues {
			return nil
		}
		types = including(types, name)
	}
	return types
}

// lintedTypes reads a rule of commitlint: its severity, "always", and the types.
func lintedTypes(repo repository, rule []string) []string {
	if len(rule) < 3 || rule[1] != "always" || rule[0] == "0" || strings.HasSuffix(rule[0], "Disabled") {
		return nil
	}
	return commitTypes(repo, rule[2:])
}

func labelOfPrefix(_ repository, prefixes []string) []string {
	return including(nil, labelWithPrefix(prefixes[0]))
}

// labelOfPattern reads a regular expression whose one group, at its end, is the branch: `^backport ([^ ]+)$`.
func labelOfPattern(repo repository, patterns []string) []string {
	prefix, group, _ := strings.Cut(strings.Trim(patterns[0], "^$"), "(")
	if !strings.HasSuffix(group, ")") {
		return nil
	}
	return labelOfPrefix(repo, []string{strings.ReplaceAll(prefix, `\`, "")})
}

// labelOfConditions reads Mergify's conditions, such as `label=backport-2.x`.
func labelOfConditions(repo repository, conditions []string) (labels []string) {
	for _, condition := range conditions {
		if name, label, _ := strings.Cut(condition, "="); strings.TrimSpace(name) == "label" {
			labels = including(labels, repo.labelLike(strings.Trim(label, ` "'`)))
		}
	}
	if len(labels) > 1 {
		return nil
	}
	return labels
}
