// Package command reads the commands that people type in comments.
package command

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// MaxText is the most characters that a description or a value may have.
const MaxText = 1000

// Verb is what a command asks for.
type Verb string

// The commands.
const (
	Redetect Verb = "redetect" // /redetect
	ShowMenu Verb = "menu"     // /workflow
	Choose   Verb = "choose"   // /workflow NAME [description]
	Set      Verb = "set"      // /workflow set KEY VALUE
)

// Command is a parsed command, possibly a mistaken one. It is queued as JSON.
type Command struct {
	Verb Verb `json:"verb"`
	// A Choose names a Workflow or a System; with neither, Text is what was typed instead.
	Workflow workflow.Name    `json:"workflow,omitempty"`
	System   vcsconfig.System `json:"system,omitempty"`
	Key      string           `json:"key,omitempty"`
	Text     string           `json:"text,omitempty"` // the description, or the value to set
	// Unclear marks a Choose that may be a remark and no answer. Text is then all that was typed,
	// and Workflow or System is what it seemed to name.
	Unclear bool `json:"unclear,omitempty"`
	// Below is the text under a workflow's bare name. It is a description only if one was asked for.
	Below string `json:"below,omitempty"`
}

var systemNames = map[string]vcsconfig.System{
	"svn": vcsconfig.Subversion, "subversion": vcsconfig.Subversion,
	"perforce": vcsconfig.Perforce, "p4": vcsconfig.Perforce,
	"mercurial": vcsconfig.Mercurial, "hg": vcsconfig.Mercurial,
	"tfs": vcsconfig.TFS, "tfvc": vcsconfig.TFS,
	"system": vcsconfig.CustomSystem,
}

// Parse reads text that starts with a command, as people type them.
func Parse(text string) (Command, bool) {
	words := strings.Fields(phrase.OneLine(text, len(text)))
	if len(words) == 0 {
		return Command{}, false
	}
	switch first, rest := strings.ToLower(strings.TrimRight(words[0], ".,:!")), words[1:]; {
	case first == "/redetect":
		return Command{Verb: Redetect}, true
	case first != "/workflow":
		return Command{}, false
	case len(rest) == 0, len(rest) == 1 && (strings.EqualFold(rest[0], "help") || strings.EqualFold(rest[0], "menu")):
		return Command{Verb: ShowMenu}, true
	case strings.EqualFold(rest[0], "set"):
		return parseSet(rest[1:]), true
	default:
		return parseChoice(rest), true
	}
}

// joined keeps one character past the limit, so that the excess is still noticed.
func joined(words []string) string { return phrase.OneLine(strings.Join(words, " "), MaxText+1) }

const longestName = 3 // words: "trunk based development"

func parseChoice(words []string) Command {
	for n := min(longestName, len(words)); n > 0; n-- {
		if !strings.ContainsFunc(words[n-1], unicode.IsLetter) {
			continue
		}
		typed := strings.Join(words[:n], " ")
		command := Command{Verb: Choose, System: systemNames[strings.ToLower(strings.TrimFunc(typed, isPunctuation))]}
		switch name, ok := workflow.Parse(typed); {
		case name == workflow.None:
			command.System = vcsconfig.NoSystem
		case ok:
			command.Workflow = name
		case command.System == "":
			continue
		}
		return described(command, typed, words[n:])
	}
	// A word or two is a mistyped name. More is a sentence, and worth keeping.
	return Command{Verb: Choose, Text: joined(words), Unclear: len(words) > 2}
}

var (
	noneOfThese = regexp.MustCompile(`(?i)^of( (these|those|them|the above|the five))?\b[\s\pP]*`)
	politeness  = regexp.MustCompile(`(?i)^(please|pls|thanks|thank you)\pP*$`)
)

// described completes a command with the words after its name.
func described(c Command, name string, after []string) Command {
	whole := joined(slices.Concat([]string{name}, after))
	mark := name[len(strings.TrimRightFunc(name, isPunctuation)):]
	if len(after) > 0 && strings.Trim(after[0], "-–—:,") == "" {
		mark, after = mark+after[0], after[1:]
	}
	if c.Text = joined(after); politeness.MatchString(c.Text) {
		c.Text = ""
	}
	if c.System == vcsconfig.NoSystem && noneOfThese.MatchString(c.Text) {
		words := noneOfThese.ReplaceAllString(c.Text, "")
		return Command{Verb: Choose, Workflow: workflow.Custom, Text: words, Unclear: words != ""}
	}
	if !isAnswer(c, name, mark) {
		c.Text, c.Unclear = whole, true
	}
	return c
}

var startsSentence = regexp.MustCompile(`^\p{Lu}\p{Ll}`)

// isAnswer reports whether a name stands apart from the text after it, by a colon or by the start of a new
// sentence. Otherwise the name may be part of a remark, as in "gitflow is too slow", and the dialogue asks.
func isAnswer(c Command, name, mark string) bool {
	// A short name is an ordinary word too: "GitHub Actions deploys main".
	isFullName := c.Workflow != "" && strings.HasPrefix(workflow.Letters(name), workflow.Letters(string(c.Workflow)))
	return c.needsWords() || !strings.Contains(mark, "?") &&
		(c.Text == "" || strings.Contains(mark, ":") || isFullName && startsSentence.MatchString(c.Text))
}

func (c Command) needsWords() bool {
	return c.Workflow == workflow.Custom || c.System == vcsconfig.CustomSystem
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

// settingShape splits "work_branch x", "work-branch: x" and "`work_branch`=x".
var settingShape = regexp.MustCompile(`^([^ :=]*) ?[:=]? ?(.*)$`)

func parseSet(words []string) Command {
	match := settingShape.FindStringSubmatch(strings.Join(words, " "))
	return Command{Verb: Set, Key: phrase.OneLine(match[1], phrase.MaxEcho), Text: phrase.OneLine(match[2], MaxText+1)}
}

// Continues reports whether the lines below a command are more of its text.
func (c Command) Continues() bool {
	if c.Verb == Set {
		return c.setsWords() && !c.removesWords()
	}
	named := c.Workflow != "" || c.System != ""
	return c.Unclear || named && c.Text != "" || c.needsWords()
}

// Opening is how a command is typed, up to its text.
func (c Command) Opening() string {
	switch {
	case c.Verb == Set:
		return "/workflow set " + c.Key
	case c.System == vcsconfig.CustomSystem:
		return "/workflow system"
	case c.needsWords():
		return "/workflow custom"
	}
	return "/workflow " + string(c.Workflow) + string(c.System) + ":"
}

// Mistake says what is wrong with a command's form and how to fix it, or nothing.
func (c Command) Mistake() string {
	switch {
	case c.Verb == Choose && c.Workflow == "" && c.System == "" && !c.Unclear:
		return fmt.Sprintf("%s is not a workflow that Branchwise knows. Use one of %s, "+
			"or `/workflow custom YOUR OWN WORDS`. `/workflow` alone shows the menu.",
			phrase.Echo(c.Text), strings.Join(phrase.Codes(workflow.Standard), ", "))
	case c.Verb == Set && c.Key == "":
		return fmt.Sprintf("Say what to set, as in `/workflow set work_branch develop`. The conventions are %s.",
			strings.Join(phrase.Codes(vcsconfig.Keys()), ", "))
	case c.Verb == Set && strings.EqualFold(c.Key, "workflow"):
		return "To change the workflow itself, leave out `set workflow`, as in `/workflow gitflow`."
	case utf8.RuneCountInString(c.Text) > MaxText:
		return fmt.Sprintf("That is over %d characters, so nothing was stored. Please send a shorter version.", MaxText)
	}
	return ""
}
