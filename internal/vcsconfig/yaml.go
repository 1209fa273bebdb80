package vcsconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on a file. The last two count aliases as if they were written out.
const (
	MaxFileSize = 256 << 10
	maxDepth    = 20
	maxNodes    = 5000
)

// Error is a mistake in a config file. Its message is inline Markdown.
type Error struct {
	Line    int // from 1; 0 if it concerns the whole file
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &Error{Line: node.Line, Message: fmt.Sprintf(format, args...)}
}

// readYAML returns the file's one document with its aliases written out, or nil if it has none.
func readYAML(data []byte) (*yaml.Node, error) {
	if len(data) > MaxFileSize {
		return nil, &Error{Message: fmt.Sprintf("the file is over %d KiB", MaxFileSize>>10)}
	}
	var found *yaml.Node
	// The library takes the CR and LF after a comment for two line breaks.
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
	for {
		document := new(yaml.Node)
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF) && found == nil:
			return nil, nil
		case errors.Is(err, io.EOF):
			return (&expansion{}).expand(found, 0)
		case err != nil:
			return nil, syntaxError(data, err)
		case isNull(document.Content[0]):
		case found != nil:
			return nil, errorAt(document, "a second YAML document starts here: keep one")
		default:
			found = document
		}
	}
}

var libraryMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// slips are the usual causes of a syntax error, which the library's messages do not name.
var slips = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown code fence"},
	{regexp.MustCompile(`(?m)^<{7} `), "resolve the merge conflict"},
	{regexp.MustCompile(`(?m)^ *\t+ *[\w-]`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)^ *([\w-]+:?)?\x{a0}`), "replace the no-break space with an ordinary one"},
	{regexp.MustCompile(`(?m)^ *(title_format|changelog_name): +[{\[]`), "put the value in quotes"},
}

func syntaxError(data []byte, err error) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return &Error{Line: 1 + bytes.Count(data[:at[0]], []byte("\n")), Message: slip.message}
		}
	}
	parts := libraryMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	fix := "check the indentation and quotes from here on"
	switch {
	case strings.Contains(parts[2], "UTF-"), strings.Contains(parts[2], "control characters"):
		fix = "save the file as UTF-8 text"
	case strings.Contains(parts[2], "anchor"):
		fix = "put a value that starts with `*` in quotes"
	case strings.Contains(parts[2], "max depth"):
		return &Error{Line: max(line, 1), Message: tooDeep}
	default:
		line = max(line, 1) // The library leaves out line 1.
	}
	return &Error{Line: line, Message: fmt.Sprintf("not valid YAML (%s): %s", quote(parts[2]), fix)}
}

var tooDeep = fmt.Sprintf("the file is nested more than %d levels deep", maxDepth)

type expansion struct{ nodes, size int }

func (e *expansion) expand(node *yaml.Node, depth int) (*yaml.Node, error) {
	expanded := *node
	if node.Alias != nil {
		expanded = *node.Alias
		expanded.Line = node.Line
		copyComments(&expanded, node)
	}
	e.nodes++
	e.size += len(expanded.Value) + len(expanded.HeadComment) + len(expanded.LineComment) + len(expanded.FootComment)
	switch {
	case depth > maxDepth:
		return nil, errorAt(node, "%s", tooDeep)
	case e.nodes > maxNodes || e.size > 2*MaxFileSize:
		return nil, errorAt(node, "the file holds too much, counting what its aliases repeat: the limit is %d values",
			maxNodes)
	}
	children := expanded.Content
	expanded.Anchor, expanded.Content = "", nil
	for _, child := range children {
		child, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		expanded.Content = append(expanded.Content, child)
	}
	return &expanded, nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// indexOf finds a key of a mapping however it is spelled, or returns -1. Its value comes next.
func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if canonicalKey(mapping.Content[i].Value) == key {
			return i
		}
	}
	return -1
}
