package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

// guides has each page's starting point, and what happens off the page before a command.
// The folder ~/src holds a clone of the GitFlow sample as shop, and one with release branches as sdk.
var guides = map[string]struct {
	start  string
	before map[string]string
}{
	"docs/maintainers.md":   {start: "cd ~/src/shop"},
	"docs/organisations.md": {},
	"docs/operators.md":     {},
	"docs/guard.md":         {start: "cd ~/src/shop; bot init --force-workflow gitflow"},
	"docs/agents.md": {
		start: "cd ~/src/shop; mkdir ~/.claude; bot init --force-workflow gitflow --agents; bot hook install",
	},
	"docs/plan.md": {
		start: "cd ~/src/sdk; bot init --force-workflow release-branches",
		before: map[string]string{
			"bot where origin/main": `echo 'recover()' >crash.js; git add crash.js; git commit -qm 'fix: stop the crash'
				git push; git switch release/1.3; git cherry-pick -x main; git tag v1.3.4; git push --tags origin HEAD`,
			"bot where": `echo 'round(tax)' >tax.js; git add tax.js; git commit -qm 'fix: round the tax'; git push
				bot init --force-workflow gitflow`,
		},
	},
}

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// An example is a command of a console block, and the output that the page shows.
type example struct{ command, output string }

func examplesIn(page string) (examples []example) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				examples = append(examples, example{command: strings.TrimSpace(command)})
			} else {
				examples[len(examples)-1].output += line
			}
		}
	}
	return examples
}

// pattern takes "…" on a line of its own for any lines, and elsewhere for any part of one line.
func (e example) pattern() (pattern string) {
	for line := range strings.Lines(e.output) {
		if line == "…\n" {
			pattern += `(?:.*\n)+`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")
		}
	}
	return "^" + pattern + "$"
}

func TestTheGuidesShowRealOutput(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		examples := examplesIn(readPage(t, page))
		if len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			guide, ok := guides[page]
			require.True(t, ok, "add the page to guides")
			w := newGuideWorkspace(t)
			w.carryOn(guide.start)
			for _, e := range examples {
				if script, ok := guide.before[e.command]; ok {
					w.carryOn(script)
				}
				assert.Regexp(t, e.pattern(), w.typeIn(e), "$ %s", e.command)
			}
		})
	}
}

// newGuideWorkspace hides any coding agent that is installed here, and lets a server take any free port.
func newGuideWorkspace(t *testing.T) *workspace {
	t.Parallel()
	w := &workspace{t: t, dir: t.TempDir()}
	w.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0", "PORT=0"}
	w.shell("for name in git sh cat mkdir sed; do ln -s $(command -v $name) .; done")
	w.env[0] = "PATH=" + w.dir
	w.putOnPath("bot", fmt.Sprintf(`exec '%s' "$@"`, strings.Join(w.command().Args, "' '")))
	w.carryOn("cd; git config --global user.name dev-1; git config --global user.email dev-1@example.com")
	for name, follows := range map[string]workflow.Name{"shop": workflow.GitFlow, "sdk": workflow.ReleaseBranches} {
		origin := t.TempDir()
		require.NoError(t, sample.Write(origin, follows, time.Now()))
		w.shell(fmt.Sprintf("git clone -q '%s' src/%s", origin, name))
	}
	return w
}

// carryOn runs a script, and stays in the folder where it ends.
func (w *workspace) carryOn(script string) {
	out := w.shell(script + "\npwd")
	w.dir = out[strings.LastIndex(out, "\n")+1:]
}

// typeIn gives what a command prints. It stops a server once that has printed as many lines as the page shows.
func (w *workspace) typeIn(e example) (printed string) {
	if strings.HasPrefix(e.command, "cd ") {
		w.carryOn(e.command)
		return ""
	}
	command := exec.Command("sh", "-c", strings.Replace(e.command, " bot serve", " exec bot serve", 1))
	command.Dir, command.Env = w.dir, w.env
	if !strings.HasSuffix(e.command, "bot serve") {
		out, _ := command.CombinedOutput() // The page shows failures too.
		return string(out)
	}
	out, err := command.StdoutPipe()
	require.NoError(w.t, err)
	require.NoError(w.t, command.Start())
	lines := bufio.NewScanner(out)
	for range strings.Count(e.output, "\n") {
		lines.Scan()
		printed += lines.Text() + "\n"
	}
	require.NoError(w.t, command.Process.Signal(os.Interrupt))
	require.NoError(w.t, command.Wait())
	return printed
}
