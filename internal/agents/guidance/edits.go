package guidance

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// AgentsFile is where the block goes.
const AgentsFile = "AGENTS.md"

// Update is what it takes for agents to see the block.
type Update struct {
	Files     map[string][]byte // the new content of each file that changes, by its real path
	LeftAlone []string          // the warnings for files that need the block and may not be edited
	Warnings  []string          // what a person must see to, in inline Markdown
}

// Prepare works out the update for a project. It writes nothing.
func Prepare(project Project, c vcsconfig.Config) (Update, error) {
	home, err := project.find(AgentsFile)
	if err != nil {
		return Update{}, err
	}
	others, overrides, err := project.guides()
	if err != nil {
		return Update{}, err
	}
	block := Block(c)
	u := updater{Update: Update{Files: map[string][]byte{}}, block: block, seen: map[string]bool{}}
	if !hasOwnText(home) && !holdsBlock(home.content, block) {
		home.content = slices.Concat(pointersTo(others), home.content)
	}
	if home.name != AgentsFile {
		u.warn(home, "is not found by agents on Linux: rename it to `%s`.", AgentsFile)
	}
	u.put(home, block, codexLimit)
	homeHasBlock := len(u.LeftAlone) == 0
	for _, file := range others {
		switch toHome := file.pathTo(home); {
		case homeHasBlock && imports(file.content, toHome) && len(markers(file.content)) == 0:
			u.seen[file.path] = true
		case !homeHasBlock, file.path != file.name, imports(home.content, file.name):
			// An import would lead to nothing, start from another folder, or run in a circle.
			u.put(file, block, math.MaxInt)
		case home.exists && bytes.Equal(file.content, home.content): // A copy stays a copy.
			u.put(file, block, codexLimit)
		default:
			u.put(file, marked("@"+toHome), math.MaxInt)
		}
	}
	for _, file := range overrides {
		u.put(file, block, codexLimit)
	}
	if u.err != nil {
		return Update{}, u.err
	}
	return u.Update, nil
}

type updater struct {
	Update
	block string
	seen  map[string]bool // by real path, since several names may lead to one file
	err   error           // the first, after which no file is touched
}

// guides finds what the project's agents read in place of AgentsFile. A file that can import it may not exist yet.
func (p Project) guides() (importing, overriding []agentFile, err error) {
	top, err := p.List("")
	if err != nil {
		return nil, nil, err
	}
	for _, agent := range codingagent.All {
		inUse := slices.ContainsFunc(agent.Signs, func(sign string) bool { return slices.Contains(top, sign) })
		switch guide, err := p.guideOf(agent); {
		case err != nil:
			return nil, nil, err
		case agent.Imports && (guide.isThere() || inUse && guide.name != ""):
			importing = append(importing, guide)
		case guide.isThere():
			overriding = append(overriding, guide)
		}
	}
	return importing, overriding, nil
}

// hasOwnText reports whether a file holds more than our block, or an import of it.
func hasOwnText(file agentFile) bool {
	before, _, after, err := cutBlock(file.content)
	text := string(bytes.TrimSpace(slices.Concat(before, after)))
	return err != nil || text != "" && text != "@"+AgentsFile
}

// pointersTo starts an AgentsFile that has no text of its own. Some agents read the others only while there is none.
func pointersTo(others []agentFile) []byte {
	var names []string
	for _, file := range others {
		if hasOwnText(file) && !file.brokenLink {
			names = append(names, file.name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "Read %s too, for this project's other instructions.\n\n", phrase.FirstCodes(names, "and"))
}

// put gives a file the block, or an import of it, where that does no harm.
func (u *updater) put(file agentFile, block string, limit int) {
	if u.seen[file.path] || u.err != nil {
		return
	}
	u.seen[file.path] = true
	content, err := withBlock(file.content, block, limit)
	switch line := file.generatedAt(); {
	case file.brokenLink:
		u.leaveAlone(file, "it looks like a link, to no file of this project.")
	case err != nil:
		u.err = fmt.Errorf("%s: %w", file.path, err)
	case bytes.Equal(content, file.content):
	case line > 0 && holdsBlock(file.content, u.block): // A generator copied the block where we would put an import.
	case line > 0:
		u.leaveAlone(file, fmt.Sprintf("line %d says that it is generated. "+
			"Put the output of `bot config --format agents` in its source.", line))
	default:
		u.Files[file.path] = content
		for _, line := range addedToBlock(file.content, block) {
			u.warn(file, "loses this line from the block: %s. If someone wrote it, put it back outside the markers.",
				phrase.ShortCode(line, vcsconfig.MaxDetails))
		}
		if len(content) > limit {
			u.warn(file, "is over %d KiB, and Codex reads no further. The block is within that, but the end is not: "+
				"shorten the file.", limit>>10)
		}
	}
}

func (u *updater) leaveAlone(file agentFile, reason string) {
	u.warn(file, "was left alone: %s", reason)
	u.LeftAlone = append(u.LeftAlone, u.Warnings[len(u.Warnings)-1])
}

func (u *updater) warn(file agentFile, format string, args ...any) {
	u.Warnings = append(u.Warnings, phrase.Code(file.name)+" "+fmt.Sprintf(format, args...))
}
