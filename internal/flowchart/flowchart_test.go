package flowchart

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestLabelsAreDecodedAndStayText(t *testing.T) {
	svg := Draw(Parse("flowchart LR\n" + `  n0(["a#45;#45;#62;b"]) -->|"#60;b#62;"| n1(["main"])`))
	var drawn struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(svg), &drawn))
	assert.Equal(t, []string{"<b>", "a-->b", "main"}, drawn.Texts)
}

func TestOtherMermaidIsNotDrawn(t *testing.T) {
	for _, source := range []string{"", "flowchart LR", "gitGraph\ncommit", "flowchart LR\nclick a call run()"} {
		assert.Empty(t, Draw(Parse(source)), source)
	}
}

func TestAWideChartRunsDownwardWithinAPhonesWidth(t *testing.T) {
	c := chartOf(Parse(`flowchart TD
		n0(["feature/*, bugfix/*"]) -->|"141 pull requests, squashed"| n1(["develop"])
		n1 -->|"12 releases"| n2(["release/*"])
		n2 -->|"12 pull requests"| n3(["main"])
		n4(["hotfix/*"]) -->|"3 pull requests"| n3
		n3 -->|"merged back 15 times"| n1`))
	require.Len(t, c.arrows, 5)
	width, height := c.layOut()
	assert.LessOrEqual(t, width, phoneWidth)
	assert.Greater(t, height, width)
}

func TestNothingOverlapsOrSticksOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, node := "flowchart "+rapid.SampledFrom([]string{"LR", "TD"}).Draw(t, "way"), rapid.IntRange(0, 6)
		for range rapid.IntRange(1, 12).Draw(t, "arrows") {
			label := rapid.StringMatching(`[a-d ]{0,30}`).Draw(t, "label")
			source += fmt.Sprintf("\nn%d -->|%q| n%d", node.Draw(t, "from"), label, node.Draw(t, "to"))
		}
		c := chartOf(Parse(source))
		require.NotEmpty(t, c.arrows)
		width, height := c.layOut()
		boxes := slices.Clone(c.nodes)
		for _, a := range c.arrows {
			boxes = append(boxes, a.route[1:len(a.route)-1]...)
			assert.Equal(t, a.backward, a.from.y > a.to.y)
		}
		for i, a := range boxes {
			x, y, w, h := a.x, a.y, a.width, a.height
			assert.True(t, x >= w/2 && x <= width-w/2 && y >= h/2 && y <= height-h/2)
			assert.Equal(t, a.text, strings.Join(a.lines, ""))
			for _, b := range boxes[:i] {
				sideBySide := math.Abs(a.x-b.x) > (a.width+b.width)/2
				assert.True(t, sideBySide || a.bottom() < b.top() || b.bottom() < a.top())
			}
		}
	})
}
