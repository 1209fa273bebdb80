package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/alecthomas/kong"
	shell "github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/workflow"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each has the shell ask the program itself, which sees the line so far in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C bot bot",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C bot bot",
	"fish": "complete -c bot -a '(env COMP_LINE=(commandline -cp) bot)'",
}

func (*completionCommand) Help() string {
	return "Add this to ~/.bashrc, or the like to ~/.zshrc:\n\n  eval \"$(bot completion bash)\"\n\n" +
		"In config.fish:\n\n  bot completion fish | source"
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// complete answers a shell and exits, if one is asking.
func complete(parser *kong.Kong) {
	kongplete.Complete(parser, kongplete.WithPredictors(map[string]shell.Predictor{
		"answer": shell.PredictSet(wordsOf(workflow.Standard, "svn", "perforce", "mercurial", "tfs", "none")...),
		"sample": shell.PredictSet(samples...),
		"format": shell.PredictSet(wordsOf([]guidance.Format{guidance.YAML, guidance.JSON, guidance.Agents})...),
		"role":   shell.PredictSet(wordsOf(guidance.Roles)...),
		"branch": shell.PredictFunc(func(shell.Args) []string {
			project, err := checkout.Open(".")
			if err != nil {
				return nil
			}
			// The shell inserts a word as it is, so a name that needs quoting is not offered.
			return slices.DeleteFunc(slices.Sorted(maps.Keys(project.Branches())), func(name string) bool {
				return guidance.Quote(name) != name
			})
		}),
	}))
}

func wordsOf[S ~string](names []S, more ...string) (words []string) {
	for _, name := range names {
		words = append(words, string(name))
	}
	return append(words, more...)
}
