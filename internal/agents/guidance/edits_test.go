package guidance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
)

// files maps a path to its content, or to "-> " and the target of a link.
type files map[string]string

func (f files) write(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

func readAll(t *testing.T, dir string) files {
	found := files{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if target, notLink := os.Readlink(path); notLink == nil {
			content, err = []byte("-> "+target), nil
		}
		found[filepath.ToSlash(path[len(dir)+1:])] = string(content)
		return err
	}))
	return found
}

const readToo = "Read `CLAUDE.md` too, for this project's other instructions.\n\n"

func apply(t *testing.T, dir string) guidance.Update {
	update, err := guidance.Prepare(guidance.LocalProject(dir), gitFlow)
	require.NoError(t, err)
	_, err = update.Write(dir)
	require.NoError(t, err)
	return update
}

func TestApply(t *testing.T) {
	const agents, claude, override = "AGENTS.md", "CLAUDE.md", "AGENTS.override.md"
	block, old := guidance.Block(gitFlow), guidance.Block(maintained)
	pointer := func(to string) string {
		return guidance.StartMarker + "\n\n@" + to + "\n\n" + guidance.EndMarker + "\n"
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	reformatted := strings.NewReplacer("\n- ", "\n\n* ", ". Run", ".\n  Run").Replace(block)
	cr := strings.NewReplacer("\n", "\r").Replace
	example := "```\n" + old + "@AGENTS.md\n```\n"
	for name, test := range map[string]struct{ before, after files }{
		"new":      {files{}, files{agents: block}},
		"appended": {files{agents: "Ours"}, files{agents: "Ours\n\n" + block}},
		"replaced": {files{agents: "Ours \n" + old + "caf\xe9"}, files{agents: "Ours \n" + block + "caf\xe9"}},
		"Windows": {
			files{agents: crlf("\ufeff" + old + "Ours\n")}, files{agents: crlf("\ufeff" + block + "Ours\n")},
		},
		"old Mac": {files{agents: cr("Ours\n" + old)}, files{agents: cr("Ours\n" + block)}},
		"retyped markers": {
			files{agents: " <!--VCS-config:start-->\nx\n<!-- vcs-config:end -->  "}, files{agents: block},
		},
		"quoted markers": {files{agents: example}, files{agents: example + "\n" + block}},
		"Claude": {
			files{claude: "Ours\n"}, files{agents: readToo + block, claude: "Ours\n\n" + pointer(agents)},
		},
		"quoted import": {
			files{claude: example}, files{agents: readToo + block, claude: example + "\n" + pointer(agents)},
		},
		"Claude's folder": {
			files{".claude/CLAUDE.md": ""}, files{agents: block, ".claude/CLAUDE.md": pointer("../AGENTS.md")},
		},
		"imported": {
			files{claude: "See @AGENTS.md\n"}, files{agents: readToo + block, claude: "See @AGENTS.md\n"},
		},
		"copies":         {files{agents: old, claude: old}, files{agents: block, claude: block}},
		"link":           {files{agents: old, claude: "-> AGENTS.md"}, files{agents: block, claude: "-> AGENTS.md"}},
		"reverse link":   {files{claude: old, agents: "-> CLAUDE.md"}, files{claude: block, agents: "-> CLAUDE.md"}},
		"dangling link":  {files{claude: "-> AGENTS.md"}, files{agents: block, claude: "-> AGENTS.md"}},
		"link as a file": {files{agents: old, claude: "AGENTS.md"}, files{agents: block, claude: "AGENTS.md"}},
		"link to a guide, as a file": {
			files{agents: "Ours\n", claude: "docs/guide.md", "docs/guide.md": "Guide\n"},
			files{agents: "Ours\n\n" + block, claude: "docs/guide.md", "docs/guide.md": "Guide\n\n" + block},
		},
		"link to rules, as a file": {files{agents: ".rules", ".rules": old}, files{agents: ".rules", ".rules": block}},
		"lower case": {
			files{"agents.md": old, claude: ""}, files{"agents.md": block, claude: pointer("agents.md")},
		},
		"only the block so far": {
			files{agents: old, claude: "Ours\n" + pointer(agents)},
			files{agents: readToo + block, claude: "Ours\n" + pointer(agents)},
		},
		"no circle of imports": {
			files{agents: "@CLAUDE.md\n", claude: "Ours\n"},
			files{agents: "@CLAUDE.md\n\n" + block, claude: "Ours\n\n" + block},
		},
		"Gemini": {files{agents: old, "GEMINI.md": ""}, files{agents: block, "GEMINI.md": pointer(agents)}},
		"agents known by their settings": {
			files{".gemini/settings.json": "{}", ".claude/settings.json": "{}"},
			files{
				".gemini/settings.json": "{}", ".claude/settings.json": "{}",
				agents: block, claude: pointer(agents), "GEMINI.md": pointer(agents),
			},
		},
		"a personal guide hides AGENTS.md from Claude Code": {
			files{"CLAUDE.local.md": "Mine"}, files{"CLAUDE.local.md": "Mine", agents: block, claude: pointer(agents)},
		},
		"Gemini set to read AGENTS.md": {
			files{".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`},
			files{".gemini/settings.json": `{"context": {"fileName": "AGENTS.md"}}`, agents: block},
		},
		"override":        {files{override: "Ours\n"}, files{agents: block, override: "Ours\n\n" + block}},
		"empty override":  {files{override: "\n"}, files{agents: block, override: "\n"}},
		"reformatted":     {files{agents: reformatted}, files{agents: reformatted}},
		"reverse as file": {files{claude: old, agents: "CLAUDE.md"}, files{claude: block, agents: "CLAUDE.md"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := test.before.write(t)
			apply(t, dir)
			assert.Equal(t, test.after, readAll(t, dir))
			assert.Empty(t, apply(t, dir).Files)
		})
	}
}

func TestApplyChangesNothingWhenInDoubt(t *testing.T) {
	for want, before := range map[string]files{
		"AGENTS.md: line 2: keep one": {"AGENTS.md": "Ours\n" + guidance.StartMarker + "\nOurs too\n"},
		"CLAUDE.md: line 1: keep one": {"CLAUDE.md": guidance.EndMarker + "\nOurs\n" + guidance.StartMarker},
		"inside a code block":         {"AGENTS.md": "```sh\nmake\n"},
		"UTF-8":                       {"AGENTS.md": "\xff\xfeO\x00"},
		"outside the project":         {"AGENTS.md": "-> ../elsewhere.md"},
		"the project's files":         {"AGENTS.md": "-> .git/config", ".git/config": "[core]\n"},
	} {
		dir := before.write(t)
		_, err := guidance.Prepare(guidance.LocalProject(dir), gitFlow)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, before, readAll(t, dir))
	}
}

func TestTheBlockStaysWithinWhatCodexReads(t *testing.T) {
	block, rules := guidance.Block(gitFlow), strings.Repeat("- Keep it small.\n", 2500)
	for top, rest := range map[string]string{
		"# Guide\n\nWelcome.\n\n":        "## Rules\n" + rules,
		"---\nname: x\n---\n# Guide\n\n": rules + "\n## Late\n",
		"\ufeff":                         rules,
	} {
		for _, oldBlock := range []string{"", guidance.Block(maintained)} {
			dir := files{"AGENTS.md": top + rest + oldBlock}.write(t)
			assert.Contains(t, apply(t, dir).Warnings[0], "over 32 KiB")
			assert.True(t, top+block+"\n"+rest == readAll(t, dir)["AGENTS.md"], "the block is not after %q", top)
			assert.Empty(t, apply(t, dir).Files)
		}
	}
}

func TestFilesThatAreNotOursToEditAreLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		"<!-- Generated by Ruler -->\n# Guide\n":              "line 1 says that it is generated",
		"# Guide\n\n> **Note:** This file is auto-generated.": "line 3 says that it is generated",
		"---\na: b\n---\n<!-- DO NOT EDIT -->\n":              "line 4 says that it is generated",
		"<!-- @generated -->\n":                               "line 1 says that it is generated",
		"<!-- AUTO-GENERATED FILE. DO NOT EDIT. -->\n":        "line 1 says that it is generated",
		"../shared/AGENTS.md":                                 "looks like a link",
		"docs/missing.md":                                     "looks like a link",
	} {
		dir := files{"AGENTS.md": content, "CLAUDE.md": "Ours\n"}.write(t)
		update := apply(t, dir)
		assert.Contains(t, strings.Join(update.Warnings, ""), want, content)
		assert.Len(t, update.LeftAlone, 1)
		assert.Equal(t, files{"AGENTS.md": content, "CLAUDE.md": "Ours\n\n" + guidance.Block(gitFlow)}, readAll(t, dir))
	}
	regenerated := "<!-- Generated by a tool -->\n" + guidance.Block(gitFlow)
	update := apply(t, files{"AGENTS.md": regenerated + "A\n", "CLAUDE.md": regenerated}.write(t))
	assert.Equal(t, guidance.Update{Files: map[string][]byte{}}, update)

	for _, byHand := range []string{
		"- Do not edit generated files.\n", "Generated code lives in gen/.\n", "<!-- BEGIN generated by a tool -->\n",
		"Never modify files in vendor/.\n", "## Generated code\n", "## Do not edit\n", "Hello.",
	} {
		dir := files{"AGENTS.md": byHand}.write(t)
		assert.Empty(t, apply(t, dir).Warnings, byHand)
		assert.Contains(t, readAll(t, dir)["AGENTS.md"], guidance.StartMarker)
	}
}

func TestALinkToSomeonesDotfilesHoldsUpNothingElse(t *testing.T) {
	const link = "-> ../dotfiles/CLAUDE.md"
	dir := files{"CLAUDE.md": link}.write(t)
	assert.Contains(t, apply(t, dir).Warnings[0], "`CLAUDE.md` was left alone")
	assert.Equal(t, files{"AGENTS.md": guidance.Block(gitFlow), "CLAUDE.md": link}, readAll(t, dir))
}

func TestALineWrittenInsideTheBlockIsHandedBack(t *testing.T) {
	edited := strings.Replace(guidance.Block(gitFlow), guidance.EndMarker, "- Run the linter.\n"+guidance.EndMarker, 1)
	warnings := apply(t, files{"AGENTS.md": edited}.write(t)).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "`- Run the linter.`")
}
