package hookinstall

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
)

// RefusalStatus is the exit status with which `bot hook pre-push` stops a push. The script ignores any other,
// so that a crash, an older bot or none at all stops nothing.
const RefusalStatus = 3

// prePushLines go at the top of the hook. They hand Git's input on to whatever follows them.
const prePushLines = `# branchwise:start ("bot hook uninstall" removes this part)
branchwise_input=$(cat)
! command -v %[1]s >/dev/null ||
	printf '%%s\n' "$branchwise_input" | %[1]s hook pre-push%[2]s -- "$@" || [ $? != %[3]d ] || exit 1
[ -z "$branchwise_input" ] || exec <<BRANCHWISE_INPUT
$branchwise_input
BRANCHWISE_INPUT
# branchwise:end
`

// legacySuffix ends the name under which pre-commit keeps another hook. It runs that with all of Git's input,
// which its own hooks do not get, and `pre-commit install` leaves it alone.
const legacySuffix = ".legacy"

// InstallPrePush adds the check to the pre-push hook, through Husky or pre-commit where the project has one.
// The hook calls bot from the PATH, or failing that program, if the hook is this clone's alone.
func (c *Clone) InstallPrePush(program string, strict bool) ([]string, error) {
	folder, global, err := c.hooksFolder()
	if err != nil {
		return nil, err
	}
	files := []string{scriptIn(folder)}
	if global && !c.MayEditGlobal {
		return nil, globalError(folder)
	}
	// Husky takes over from Git's own folder at the next `npm install`.
	if husky := c.huskyScript(); husky != "" && (global || folder == c.ownFolder()) {
		files = append(files, husky)
	}
	flags := ""
	if strict {
		flags = " --strict"
	}
	for i, file := range files {
		bot := "bot"
		if filepath.Dir(file) == c.ownFolder() { // An editor's Git often has a shorter PATH than a terminal's.
			bot = `"$(command -v bot || printf %s ` + guidance.Quote(filepath.ToSlash(program)) + `)"`
		}
		if caller, isLegacy := strings.CutSuffix(file, legacySuffix); isLegacy && hasLines(caller) {
			err = removeLines(caller) // The check would run twice.
		}
		if err = errors.Join(err, addLines(file, fmt.Sprintf(prePushLines, bot, flags, RefusalStatus))); err != nil {
			return files[:i], err
		}
	}
	return files, nil
}

// UninstallPrePush removes the check from the pre-push hook, wherever a hook manager has moved it.
func (c *Clone) UninstallPrePush() (files []string, err error) {
	folder, global, err := c.hooksFolder()
	if err != nil {
		return nil, err
	}
	inOwnFolder := filepath.Join(c.ownFolder(), "pre-push")
	candidates := []string{inOwnFolder, inOwnFolder + legacySuffix, c.huskyScript()}
	if !global || c.MayEditGlobal {
		candidates = append(candidates, filepath.Join(folder, "pre-push"), scriptIn(folder))
	} else if hasLines(scriptIn(folder)) {
		err = globalError(folder)
	}
	for _, file := range candidates {
		if !hasLines(file) {
			continue
		} else if err := removeLines(file); err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, err
}

// prePushHook gives the file from which Git runs the check. It gives none if InstallPrePush has yet to write it,
// and the error says what else keeps the check from running.
func (c *Clone) prePushHook() ([]string, error) {
	folder, global, err := c.hooksFolder()
	if err != nil {
		return nil, err
	}
	first, config := filepath.Join(folder, "pre-push"), filepath.Join(c.Worktree(), ".pre-commit-config.yaml")
	candidates := []string{scriptIn(folder), first}
	switch i := slices.IndexFunc(candidates, hasLines); {
	case managedByHusky(folder) && !exists(first):
		return nil, errors.New("no hook runs until Husky has made its files here: run `npm install`")
	case i >= 0 && !isRun(candidates[i]):
		return nil, fmt.Errorf("%s is not executable: run `chmod +x` on it", candidates[i])
	case i >= 0 && fileHas(candidates[i], "call_lefthook"):
		return nil, errors.New("the next `lefthook install` will erase the hook: have a script of Lefthook's run " +
			"`bot hook pre-push` with Git's arguments and input")
	case i >= 0:
		return candidates[i : i+1], nil
	case madeByPreCommit(first) && fileHas(config, "id: branchwise"):
		return []string{config}, nil
	case global:
		return nil, globalError(folder)
	}
	return nil, nil
}

// hooksFolder is where Git looks for hooks. Global is true if the user's other repositories look there too.
func (c *Clone) hooksFolder() (folder string, global bool, err error) {
	folder, err = c.Dir().Git("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	setting, _ := c.Dir().Git("config", "--show-scope", "--type=path", "--get", "core.hooksPath")
	scope, path, _ := strings.Cut(strings.TrimSpace(setting), "\t")
	global = (scope == "global" || scope == "system") && !filepath.IsLocal(path)
	return filepath.Clean(strings.TrimSuffix(folder, "\n")), global, err
}

func globalError(folder string) error {
	return fmt.Errorf("core.hooksPath sends all your repositories to %s: add --global to change that hook", folder)
}

// ownFolder holds the hooks of this clone alone.
func (c *Clone) ownFolder() string { return filepath.Join(c.Dir().Common, "hooks") }

// huskyScript is the pre-push script of a project that has Husky at its top, active or not.
func (c *Clone) huskyScript() string {
	if c.Worktree() == "" || !exists(filepath.Join(c.Worktree(), ".husky")) {
		return ""
	}
	return filepath.Join(c.Worktree(), ".husky", "pre-push")
}

// scriptIn is the script that runs when Git looks in folder, and that no hook manager will overwrite.
func scriptIn(folder string) string {
	file := filepath.Join(folder, "pre-push")
	switch {
	case managedByHusky(folder):
		return filepath.Join(filepath.Dir(folder), "pre-push")
	case madeByPreCommit(file):
		return file + legacySuffix
	}
	return file
}

// managedByHusky recognises .husky/_, which is written anew at each `npm install`, and runs the scripts above it.
func managedByHusky(folder string) bool {
	return filepath.Base(folder) == "_" &&
		(exists(filepath.Join(folder, "h")) || filepath.Base(filepath.Dir(folder)) == ".husky")
}

func madeByPreCommit(file string) bool { return fileHas(file, "# File generated by pre-commit") }

func fileHas(file, text string) bool {
	content, _ := os.ReadFile(file)
	return strings.Contains(string(content), text)
}
