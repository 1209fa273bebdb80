package terminal

import (
	"context"
	"errors"
	"os"

	"charm.land/huh/v2"
	"golang.org/x/term"

	"github.com/branchwise/branchwise/internal/dialogue/screen"
)

// Open is the console of this process. It can ask only if both files are a terminal.
func Open(in, out *os.File) Console {
	console := Console{Out: out}
	console.Width, _, _ = term.GetSize(int(out.Fd()))
	if term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd())) {
		console.Asker = keyboard{in, out}
	}
	return console
}

// keyboard asks with the arrow keys.
type keyboard struct{ in, out *os.File }

func (k keyboard) Choose(
	ctx context.Context,
	question, explanation string,
	options []screen.Option,
) (id string, err error) {
	var choices []huh.Option[string]
	for _, option := range options {
		choices = append(choices, huh.NewOption(option.Text(), option.ID))
	}
	err = k.run(ctx, huh.NewSelect[string]().Title(question).Description(explanation).Options(choices...).Value(&id))
	return id, err
}

func (k keyboard) Write(ctx context.Context, question, explanation, example string) (words string, err error) {
	err = k.run(ctx, huh.NewInput().Title(question).Description(explanation+"\nFor example: "+example).Value(&words))
	return words, err
}

func (k keyboard) run(ctx context.Context, field huh.Field) error {
	keys := huh.NewDefaultKeyMap()
	keys.Select.Filter.Unbind() // the lists are short
	// The line-by-line mode takes the end of input for a yes, so it is never used.
	form := huh.NewForm(huh.NewGroup(field)).WithAccessible(false).
		WithKeyMap(keys).WithTheme(huh.ThemeFunc(huh.ThemeBase16)).WithInput(k.in).WithOutput(k.out)
	err := form.RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil || err == nil && form.State != huh.StateCompleted {
		return ErrCancelled
	}
	return err
}
