package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOutsideTextStaysText(t *testing.T) {
	rows := []Row{
		{
			Repository: "acme/widgets", Status: "waiting", Detected: "gitflow", Confidence: 0.956,
			Reason: "=cmd()\n\x1b[2J,\"x\"", Guard: Guard{Checked: 9, Caught: 2, Moved: 1},
		},
	}
	var csv, table strings.Builder
	require.NoError(t, CSV(&csv, rows))
	require.Equal(t, "repository,status,detected,confidence,confirmed,issue,reason,checked,caught,moved,accepted,"+
		"attention,reasons,links,commits,last_active,kind,harm,next_step\n"+
		`acme/widgets,waiting,gitflow,0.96,,,"'=cmd() [2J,""x""",9,2,1,0,,,,,,,,`+"\n", csv.String())
	require.NoError(t, Table(&table, rows))
	require.Regexp(t, `CONFIDENCE +CHECKED +CAUGHT +MOVED +ACCEPTED +REASON\n.* 9 +2 +1 +0 +=cmd`, table.String())
	require.NotContains(t, table.String(), "\x1b")
	require.Equal(t, 2, strings.Count(table.String(), "\n"))
}
