package hook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func describe(steps []step) string {
	var said []string
	for _, s := range steps {
		text := "push"
		if s.pull != nil {
			text = "pull into " + strings.ReplaceAll(s.pull.base, unknown, "?")
		}
		said = append(said, fmt.Sprint(text, " in ", s.folder, map[bool]string{true: ", unsure"}[s.unsure],
			map[bool]string{true: ", skipping the hook"}[s.skipsHook]))
	}
	return strings.Join(said, "; ")
}

func TestStepsIn(t *testing.T) {
	for command, want := range map[string]string{
		"git add . && git push && gh pr create -B main":          "push in /a; pull into main in /a",
		"cd / && git -C c push":                                  "push in /c",
		`cd C:\app; git push`:                                    "push in /a, unsure",
		"SKIP=flake8 git commit && git push":                     "push in /a, unsure",
		"git branch --show-current; gh pr view || git push":      "push in /a",
		"git status; cd b; git push":                             "push in /a, unsure",
		"(cd b; git push)":                                       "push in /a, unsure",
		"x=$(cd b && pwd); git push":                             "push in /a, unsure",
		"npm test && gh pr create --base=main":                   "pull into main in /a, unsure",
		"gh issue develop 1 --checkout; gh pr new -dB main":      "pull into main in /a, unsure",
		"export SKIP=branchwise; git commit; git push":           "push in /a, unsure, skipping the hook",
		`/usr/bin/env -i gh pr edit 7 --base "$B"`:               "pull into ? in /a",
		"gh pr create --title --base --body x":                   "pull into  in /a",
		"gh pr list --base main; gh pr create --help":            "",
		"printf 'git push'; git log --grep push; git stash push": "",
	} {
		assert.Equal(t, want, describe(stepsIn(command, "/a")), command)
	}
}

func TestAStepThatIsNotKnownMakesEveryLaterOneUnsure(t *testing.T) {
	words := rapid.SampledFrom(
		strings.Fields(`git gh pr create api push -C -c --base main cd bash eval && ; ( ) $x "" a=b`))
	rapid.Check(t, func(t *rapid.T) {
		rest := strings.Join(rapid.SliceOfN(words, 0, 8).Draw(t, "words"), " ")
		stepsIn(rest, "/a")
		for _, s := range stepsIn("make && "+rest, "/a") {
			assert.True(t, s.unsure)
		}
	})
}
