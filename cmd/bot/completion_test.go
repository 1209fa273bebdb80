package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompletionOffersValues(t *testing.T) {
	w := newWorkspace(t, "")
	w.shell("git update-ref 'refs/remotes/origin/dev$(x)' HEAD")
	for line, want := range map[string][]string{
		"bot che":                      {"check"},
		"bot init --force-workflow gi": {"github-flow", "gitflow", "gitlab-flow"},
		"bot config --role a":          {"architect"},
		"bot check --base dev":         {"develop"},
	} {
		w.env = append(w.env, "COMP_LINE="+line)
		assert.ElementsMatch(t, want, strings.Fields(w.bot(0)), line)
	}
}

func TestHelpAndVersionAreWordsToo(t *testing.T) {
	w := newWorkspace(t, "")
	assert.Equal(t, w.bot(0, "check", "--help"), w.bot(0, "help", "check"))
	assert.Equal(t, w.bot(0, "--version"), w.bot(0, "version"))
}
