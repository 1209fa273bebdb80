package hook

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
)

// PrePush checks the pushes that Git lists on a pre-push hook's input, and says what is wrong with any.
// It refuses those that are hard to undo, or with strict any that has a miss. An error is no refusal.
func PrePush(
	ctx context.Context, server checkout.Server, remote string, input io.Reader, out io.Writer, strict bool,
) (refused bool, err error) {
	defer catchPanic(&err)
	var lines [][]string
	scanner := bufio.NewScanner(input)
	for scanner.Scan() {
		if fields := strings.Fields(scanner.Text()); len(fields) == 4 && strings.HasPrefix(fields[2], "refs/heads/") {
			lines = append(lines, fields)
		}
	}
	if len(lines) == 0 {
		return false, scanner.Err()
	}
	project, config, err := open(ctx, ".", server)
	if project == nil {
		return false, err
	}
	var pushes []checkout.Push
	for _, line := range lines {
		branch := strings.TrimPrefix(line[2], "refs/heads/")
		pushes = append(pushes, project.PushOf(remote, line[0], line[1], branch, line[3]))
	}
	for _, change := range project.ChangesOfPush(config, pushes) {
		if report := check.Run(config, change, strict); len(report.Findings) > 0 {
			refused, report.Notes = refused || !report.Passed, nil
			_ = report.Write(out, false)
		}
	}
	if refused {
		fmt.Fprintln(out, "Branchwise stopped this push. If it is meant, add --no-verify.")
	}
	return refused, nil
}
