package guidance

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/projectfile"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Project reads a project's files, on disk or on GitHub. Paths have slashes, and start at its top.
type Project struct {
	// List gives the names in a folder, and none if there is no such folder. The top is "".
	List func(folder string) ([]string, error)
	// Read follows symbolic links. It gives the path that they lead to, even where there is no file yet.
	Read func(path string) (realPath string, content []byte, exists bool, err error)
}

// LocalProject is the project whose top is the folder root.
func LocalProject(root string) Project {
	return Project{
		List: func(folder string) (names []string, err error) {
			folder = filepath.Join(root, folder)
			if info, _ := os.Stat(folder); info == nil || !info.IsDir() {
				return nil, nil
			}
			entries, err := os.ReadDir(folder)
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
			return names, err
		},
		Read: func(name string) (string, []byte, bool, error) {
			realPath, _ := projectfile.RealPath(root, name) // Read fails in the same way.
			content, exists, err := projectfile.Read(root, name)
			return realPath, content, exists, err
		},
	}
}

// Write stores an update in the project whose top is the folder root, and names the files that changed.
func (u Update) Write(root string) (changed []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(u.Files)) {
		if err := projectfile.Write(root, name, u.Files[name]); err != nil {
			return changed, err
		}
		changed = append(changed, name)
	}
	return changed, nil
}

// agentFile is a file that agents read.
type agentFile struct {
	name    string // as the project spells it
	path    string // where its text is, after any links
	content []byte
	exists  bool
	// brokenLink marks a link that was checked out as a file, and that leads to no file of the project.
	brokenLink bool
}

// isThere is true even of a link that leads to no file yet.
func (f agentFile) isThere() bool { return f.exists || f.path != f.name }

// pathTo is how the file imports one at the project's top.
func (f agentFile) pathTo(other agentFile) string {
	return strings.Repeat("../", strings.Count(f.name, "/")) + other.name
}

// guideOf finds the file that an agent reads in place of AgentsFile. It may not exist yet.
// It has no name if the agent reads AgentsFile itself.
func (p Project) guideOf(agent codingagent.Agent) (agentFile, error) {
	for _, name := range agent.Guides {
		file, err := p.find(name)
		if errors.Is(err, projectfile.ErrOutside) { // People link these to their own dotfiles.
			return agentFile{name: file.name, path: file.name, exists: true, brokenLink: true}, nil
		}
		// An agent that needs no guide passes over an empty one.
		if err != nil || agent.Imports && file.isThere() || len(bytes.TrimSpace(file.content)) > 0 {
			return file, err
		}
	}
	if !agent.Imports || agent.NamesGuide && p.namesAgentsFile(agent.Settings) {
		return agentFile{}, nil
	}
	return agentFile{name: agent.Guides[0], path: agent.Guides[0]}, nil
}

func (p Project) namesAgentsFile(settings string) bool {
	file, _ := p.find(settings) // If it cannot be read, an import does no harm.
	return bytes.Contains(file.content, []byte(`"`+AgentsFile+`"`))
}

// BlockFor names the file that an agent reads, and says whether that gives it the block for this config.
func (p Project) BlockFor(agent codingagent.Agent, c vcsconfig.Config) (name string, hasBlock bool, err error) {
	home, err := p.find(AgentsFile)
	guide, guideErr := p.guideOf(agent)
	if guide.name == "" {
		guide = home
	}
	block := Block(c)
	isImported := agent.Imports && imports(guide.content, guide.pathTo(home)) && holdsBlock(home.content, block)
	return guide.name, isImported || holdsBlock(guide.content, block), errors.Join(err, guideErr)
}

// find takes a file, at most one folder down, in any letter case:
// macOS and Windows cannot check out a twin beside it.
func (p Project) find(name string) (agentFile, error) {
	folder, base := path.Split(name)
	names, err := p.List("")
	if parent := strings.TrimSuffix(folder, "/"); slices.Contains(names, parent) {
		names, err = p.List(parent)
	} else if parent != "" { // On GitHub each listing is a call.
		names = nil
	}
	i := slices.Index(names, base)
	if i < 0 {
		i = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, base) })
	}
	if err != nil || i < 0 {
		return agentFile{name: name, path: name}, err
	}
	file := agentFile{name: folder + names[i]}
	file.path, file.content, file.exists, err = p.Read(file.name)
	if err != nil {
		return file, err
	}
	return p.followFlatLinks(file)
}

// Git checks a symbolic link out as a file that holds just its target, on Windows and with core.symlinks=false.
var flatLink = regexp.MustCompile(`\A(?:[^\s@#<][^\s:]*[./][\w-]+|\.\w+|[\w./-]+/[\w ./-]+\.md)\z`)

func (p Project) followFlatLinks(file agentFile) (_ agentFile, err error) {
	const mostLinks = 8
	for links := 0; flatLink.Match(file.content); links++ {
		target := path.Join(path.Dir(file.path), string(file.content))
		if links == mostLinks || !fs.ValidPath(target) || file.content[0] == '/' {
			file.brokenLink = true
			break
		}
		if file.path, file.content, file.exists, err = p.Read(target); err != nil {
			return file, err
		}
		file.brokenLink = !file.exists && target != AgentsFile
	}
	return file, nil
}

// generatedNotice is how a build tool marks its output, at the start of a line.
var generatedNotice = regexp.MustCompile(`(?i)^\W*((note|warning|important|notice|attention|caution)\W+)?(` +
	strings.Join([]string{
		`this (file|document|page) (is|was|has been) (auto\S* ?)?(generated|compiled|synced)`,
		`((code|file) )?(auto\S* ?)?generated( (file|code|content|automatically))?` +
			`( (by|from|with|using|via) |\W*$| ?[-:.,—])`,
		`(please )?(do not|don't|never) (edit|modify)` +
			`( this (file|document)|( it)? (directly|manually|by hand)|\W*$|[.:!] | [-—] )`,
		`(managed|synced) by .*(do not|don't) edit`,
	}, "|") + `)`)

// generatedAt is the line, among the first few, that says that a tool writes the file. It is 0 if none does.
func (f agentFile) generatedAt() int {
	const headerLines = 6
	header := strings.Count(string(frontMatter.Find(f.content)), "\n") + headerLines
	for _, l := range proseLines(f.content) {
		// A heading such as "Generated code" is about other files.
		if l.number <= header && !strings.HasPrefix(l.text, "##") && generatedNotice.MatchString(l.text) {
			return l.number
		}
	}
	return 0
}
