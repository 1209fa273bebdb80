package comment_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

var (
	redetect = dialogue.Command{Verb: command.Redetect}
	trunk    = dialogue.Command{Verb: command.Choose, Workflow: "trunk-based"}
	signOff  = dialogue.Command{Verb: command.Set, Key: "sign_off", Text: "true"}
)

func custom(text string) dialogue.Command {
	return dialogue.Command{Verb: command.Choose, Workflow: "custom", Text: text}
}

var comments = map[string][]dialogue.Command{
	"/redetect":                        {redetect},
	"\ufeff  /REDETECT  \r\n":          {redetect},
	"We moved.\r\n/redetect\r\nThanks": {redetect},
	"/redetect\n/redetect":             {redetect},
	"> /workflow gitflow\n\n/redetect": {redetect},
	"/redetect\n---\nSent by phone":    {redetect},
	"/workflow trunk\nThanks!":         {{Verb: command.Choose, Workflow: "trunk-based", Below: "Thanks!"}},
	"/workflow trunk\n\n- Docs go to `docs`.": {
		{Verb: command.Choose, Workflow: "trunk-based", Text: "- Docs go to `docs`."},
	},

	"/workflow trunk\n/workflow set sign_off true\nThanks!":    {trunk, signOff},
	"/workflow custom One,\ntwo.\n\nThree.":                    {custom("One, two. Three.")},
	"/workflow custom\n\nOne.\n\n-- \nSent by phone":           {custom("One.")},
	"/workflow custom Two rules:\n- one\n- two\n\nThree.":      {custom("Two rules: - one - two Three.")},
	"/workflow custom Steps.\r\n\r\n1. a\r\n   b\r\n2. c":      {custom("Steps. 1. a b 2. c")},
	"/workflow custom Run this.\n```\n/redetect\n```":          {custom("Run this. /redetect")},
	"/workflow custom use `next`\n/workflow set sign_off true": {custom("use `next`"), signOff},
	"/workflow custom\n\n> a quoted email":                     {custom("")},

	"/workflow custom Our guide says:\n> Never squash.\n\nThanks":  {custom("Our guide says: Never squash. Thanks")},
	"/workflow custom Run\n```sh\nmake\nmake ship\n```":            {custom("Run make; make ship")},
	"/workflow custom One.\n\n<p>Two.</p>\n\n<!-- hidden -->":      {custom("One. <p>Two.</p>")},
	"/workflow custom One.\n\nOn Monday, a bot\nwrote:\n\n> Hello": {custom("One.")},
	"/workflow custom One.\n\nOn Fridays:\n\n> ship":               {custom("One. On Fridays: ship")},

	"/workflow set details One.\r\n\r\nTwo.": {{Verb: command.Set, Key: "details", Text: "One. Two."}},
	"/workflow set details none\nThanks!":    {{Verb: command.Set, Key: "details", Text: "none"}},

	"try /redetect":              nil,
	"> /redetect":                nil,
	"> quoted\n/redetect":        nil,
	"`/redetect`":                nil,
	"`a\n/redetect\n`":           nil,
	"```\n/redetect\n```":        nil,
	"~~~\n/redetect":             nil,
	"text\n\n    /redetect":      nil,
	"<!--\n/redetect\n-->":       nil,
	"a <!--\n/redetect\n-->":     nil,
	"<pre>\n\n/redetect\n</pre>": nil,
	"- /redetect":                nil,
	"# /redetect\n/workflow/x":   nil,
	"/workflows/ci.yml fails":    nil,
}

func TestCommands(t *testing.T) {
	for body, want := range comments {
		assert.Equal(t, want, comment.Commands(body), "%q", body)
	}
}

func TestMayHoldCommandSkipsOrdinaryComments(t *testing.T) {
	assert.False(t, comment.MayHoldCommand("LGTM, see https://example.com/a/b and/or the workflow"))
	assert.False(t, comment.MayHoldCommand("See .github/workflows/ci.yml"))
	assert.True(t, comment.MayHoldCommand("a/b\n /Workflow"))
}

func FuzzCommands(f *testing.F) {
	for body := range comments {
		f.Add(body)
	}
	f.Add(
		"/workflow @octocat #1 `\n/workflow set @a `b\n" +
			"/workflow set merge_method @octocat\n/workflow set ticket_pattern ((",
	)
	f.Add("/workflow set work_branch release/@octocat\n/workflow gitflow - [x] <!-- option:change --> ```")
	f.Fuzz(func(t *testing.T, body string) {
		quoted := "> " + strings.NewReplacer("\n", "\n> ", "\r", "\n> ").Replace(body)
		require.Empty(t, comment.Commands(quoted))

		d := gitflow().Tick("confirm")
		for _, command := range comment.Commands(body) {
			queued, err := json.Marshal(command)
			require.NoError(t, err)
			var loaded dialogue.Command
			require.NoError(t, json.Unmarshal(queued, &loaded))
			require.Equal(t, command, loaded)

			exist := map[string]bool{}
			for _, branch := range command.Branches() {
				exist[branch] = len(branch)%4 != 0
			}
			d.Deliver(dialogue.Commanded{Stamp: d.Stamp(), Command: command, Branches: exist})
			require.Empty(t, comment.Commands(d.Outcome.Reply))
			requireInert(t, d.Outcome.Reply, 0)
			requireInertIssue(t, d, repo)

			read, err := vcsconfig.Parse(d.Config.YAML())
			require.NoError(t, err)
			require.Equal(t, d.Config.Details, read.Details)
		}
	})
}

func TestDeepNestingIsCutAndHidesNoCommand(t *testing.T) {
	body := "/redetect\n\n" + strings.Repeat("- ", 30_000) + "/workflow trunk\n\n/workflow"
	require.Equal(t, []dialogue.Command{{Verb: command.Redetect}, {Verb: command.ShowMenu}}, comment.Commands(body))
}
