package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhereAndFindChangeAgree(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("echo 'round(tax)' >tax.go && git add . && git commit -qm 'fix: round the tax' && git push -q")
	assert.Regexp(t, `develop +due\n +gh pr create --base develop --head main`, w.bot(0, "where", "HEAD"))
	assert.Contains(t, w.bot(0, "where"), "develop lacks 1 change from main:")
	assert.Contains(t, w.bot(1, "where", "#9999"), "git fetch origin")

	_, call := w.connect()
	for _, change := range []string{"HEAD", ""} {
		told, err := json.Marshal(call("find_change", toolValues{"change": change}))
		require.NoError(t, err)
		assert.JSONEq(t, w.bot(0, "where", change, "--json"), string(told))
	}
	w.env = append(w.env, "GEMINI_CLI=1")
	assert.NotContains(t, w.bot(0, "where", "HEAD")+w.bot(0, "where")+w.bot(0, "plan", "fix", "it"), "gh pr create")
}
