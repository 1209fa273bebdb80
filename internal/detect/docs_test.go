package detect_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
)

var update = flag.Bool("update", false, "rewrite the signal table in docs/detection.md")

func TestDocsListEverySignal(t *testing.T) {
	const page = "../../docs/detection.md"
	table := "<!-- signals -->\n| Signal | Measures |\n|---|---|\n"
	for _, signal := range detect.Signals {
		table += fmt.Sprintf("| `%s` | %s |\n", signal.Name, signal.Meaning)
	}
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	if *update {
		text = regexp.MustCompile(`<!-- signals -->\n(\|.*\n)*`).ReplaceAllLiteral(text, []byte(table))
		require.NoError(t, os.WriteFile(page, text, 0o644))
	}
	assert.Contains(t, string(text), table+"\n", "run go test ./internal/detect -update")
}
