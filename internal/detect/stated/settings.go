package stated

import (
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// largestSettings is ten times a usual pyproject.toml, and bounds what the parsers are given.
const largestSettings = 64 << 10

// settings is a tool's file. It is parsed only if its text shows that it has something to say.
type settings struct {
	snapshot.File
	lowerPath, lowerText string
	parsed               *yaml.Node
}

func (repo repository) readSettings(file snapshot.File) (claims []Claim) {
	if len(file.Text) > largestSettings {
		return nil
	}
	s := &settings{File: file, lowerPath: strings.ToLower(file.Path), lowerText: strings.ToLower(file.Text)}
	for _, tool := range tools {
		if !s.isOneOf(tool.files) {
			continue
		}
		if line := s.lineOf(tool.marks); line > 0 {
			if values := repo.valuesOf(tool, s); len(values) > 0 {
				claims = append(claims, Claim{Key: tool.key, Values: values, Line: line})
			}
		}
	}
	switch {
	case s.isOneOf(workflows):
		claims = append(claims, repo.readWorkflow(s)...)
	case s.isOneOf(towncrier):
		claims = append(claims, readTowncrier(s)...)
	case s.isOneOf(".github/dependabot.y*ml"):
		claims = append(claims, repo.readDependabot(s)...)
	}
	for i := range claims {
		claims[i].Enforced, claims[i].Path = true, file.Path
	}
	return claims
}

func (repo repository) valuesOf(tool tool, s *settings) []string {
	if tool.unless != "" && len(s.lookUp(tool.unless)) > 0 {
		return nil
	}
	if tool.setting != "" {
		if written := s.lookUp(tool.setting); len(written) > 0 {
			return tool.read(repo, written)
		}
	}
	return including(nil, tool.otherwise)
}

func (s *settings) isOneOf(patterns string) bool {
	for pattern := range strings.SplitSeq(patterns, "|") {
		name := s.lowerPath
		if !strings.Contains(pattern, "/") {
			name = path.Base(name)
		}
		if name[0] != pattern[0] {
			continue
		}
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// lineOf finds a line that holds one of the marks and is no comment. It gives 0 if there is none.
func (s *settings) lineOf(marks string) int {
	for mark := range strings.SplitSeq(marks, "|") {
		if !strings.Contains(s.lowerText, mark) {
			continue
		}
		number := 0
		for line := range strings.Lines(s.lowerText) {
			number++
			code, _, _ := strings.Cut(line, "#")
			if strings.Contains(code, mark) && !strings.HasPrefix(strings.TrimSpace(code), "//") {
				return number
			}
		}
	}
	return 0
}

// root is the parsed file, which is empty if the file is malformed. The YAML parser reads JSON too.
func (s *settings) root() *yaml.Node {
	if s.parsed != nil {
		return s.parsed
	}
	s.parsed = &yaml.Node{}
	var table map[string]any
	if path.Ext(s.lowerPath) != ".toml" {
		// Standardize blanks the comments of JSON, and gives any other text back as it is.
		text, _ := hujson.Standardize([]byte(s.Text))
		_ = yaml.Unmarshal(text, s.parsed)
	} else if toml.Unmarshal([]byte(s.Text), &table) == nil {
		_ = s.parsed.Encode(table) // in YAML's form, so that one search serves both
	}
	return s.parsed
}

var (
	scriptComment = pattern(`(?m)(^|\s)//.*$|(?s:/\*.*?\*/)`)
	scriptLiteral = pattern(`^["']?\s*:\s*(\[(?:[^\[\]]|\[[^\[\]]*\])*\]|"[^"]*"|'[^']*')`)
)

// lookUp lists the texts under a setting. Settings in JavaScript are never run: only a literal
// that follows the setting's name is read.
func (s *settings) lookUp(setting string) []string {
	if extension := path.Ext(s.lowerPath); !strings.HasSuffix(extension, "js") &&
		!strings.HasSuffix(extension, "ts") && extension != ".json5" {
		return texts(below(s.root(), strings.Fields(setting)...)...)
	}
	_, rest, _ := strings.Cut(scriptComment().ReplaceAllString(s.Text, ""), setting)
	var literal yaml.Node
	found := scriptLiteral().FindStringSubmatch(rest)
	if found == nil || yaml.Unmarshal([]byte(found[1]), &literal) != nil {
		return nil
	}
	return texts(&literal)
}

// below finds the values of the last key, where each key is at any depth under the one before.
// Aliases are not followed, so a small file cannot unfold into a huge one.
func below(node *yaml.Node, keys ...string) (found []*yaml.Node) {
	if len(keys) == 0 {
		return []*yaml.Node{node}
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == keys[0] {
			found = append(found, below(child, keys[1:]...)...)
		} else {
			found = append(found, below(child, keys...)...)
		}
	}
	return found
}

// texts lists the scalars in nodes, keys included.
func texts(nodes ...*yaml.Node) (found []string) {
	for _, node := range nodes {
		if node.Kind == yaml.ScalarNode && node.Value != "" {
			found = append(found, node.Value)
		}
		found = append(found, texts(node.Content...)...)
	}
	return found
}

// readDependabot claims the branch that updates go to, if they all go to one.
func (repo repository) readDependabot(s *settings) []Claim {
	line := s.lineOf("target-branch")
	if line == 0 {
		return nil
	}
	targets := s.lookUp("target-branch")
	if branch := oneBranch(repo, targets); branch != nil && len(targets) == len(s.lookUp("package-ecosystem")) {
		return []Claim{{Key: WorkBranch, Values: branch, Line: line}}
	}
	return nil
}
