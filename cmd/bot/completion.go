package main

import "fmt"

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
	return "Add this to ~/.bashrc, or the like to ~/.zshrc:\n\n  eval \"$(bot completion bash)\"\n\nIn config.fish:\n\n  bot completion fish | source"
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}
