package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScanAnAccountInEachFormat(t *testing.T) {
	w := newWorkspace(t, "")
	w.env = append(w.env, "XDG_CACHE_HOME="+t.TempDir())
	assert.Contains(t, w.bot(1, "scan", "acme"), "set GITHUB_TOKEN")
	assert.Contains(t, w.bot(1, "scan", "acme/widgets"), "use `bot detect`")

	token := w.serveOrigin()
	w.env = append(w.env, "GITHUB_TOKEN="+token)
	out := w.bot(0, "scan", "acme")
	assert.Contains(t, out, "Reading: 0 of 1")
	assert.Regexp(t, `acme/widgets +read +gitflow +develop +0 of \d+`, out)
	assert.Contains(t, out, "acme/widgets: The default branch is `main`")
	assert.Regexp(t, `START WITH .*\nacme/widgets +\d+ commits .* Tell agents where to start`, out)

	w.shell("mkdir acme")
	assert.Contains(t, w.bot(1, "scan", "acme"), "there is no repository in the folder")
	for format, want := range map[string]string{
		"json": `"work_branch": "develop"`, "csv": "acme/widgets,read,", "html": "<h1>Branching in acme</h1>",
	} {
		out := w.bot(0, "scan", "@acme", "--format", format)
		assert.Contains(t, out, want)
		assert.NotContains(t, out, "Reading:", "the first scan has read it")
	}
	assert.Contains(t, w.bot(1, "scan", "@acme", "--exclude", "["), "is not a repository pattern")
}
