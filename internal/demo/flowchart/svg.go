package flowchart

import (
	"fmt"
	"html"
	"strings"
)

// SVG draws a diagram for a page that styles the classes flowchart, node, arrow, head and label.
// It reports false for any Mermaid that the App would not write.
func SVG(source string) (string, bool) {
	c, ok := parse(source)
	if !ok {
		return "", false
	}
	width, height := c.layOut()
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg class="flowchart" role="img" aria-label="How changes flow between branches" width="%.0f" viewBox="0 0 %.0[1]f %.0f">`, width, height)
	for _, a := range c.arrows {
		a.draw(&svg)
	}
	for _, a := range c.arrows {
		if a.label != "" {
			a.route[1].draw(&svg, "label", 20)
		}
	}
	for _, node := range c.nodes {
		node.draw(&svg, "node", nodeHeight)
	}
	return svg.String() + "</svg>", true
}

func (b *box) left() float64  { return b.x - b.width()/2 }
func (b *box) right() float64 { return b.x + b.width()/2 }

func (b *box) draw(svg *strings.Builder, class string, height float64) {
	fmt.Fprintf(svg, `<g class="%s"><rect x="%.1f" y="%.1f" width="%.1f" height="%.0f"/><text x="%.1f" y="%.1f">%s</text></g>`,
		class, b.left(), b.y-height/2, b.width(), height, b.x, b.y, html.EscapeString(b.text))
}

func (a *arrow) draw(svg *strings.Builder) {
	const headLength = 8.0
	// Arrows that run backward meet a node below its middle, apart from those that run forward.
	startX, endX, tipX, baseX, lower := a.route[0].right(), a.to.left()-headLength, a.to.left(), a.to.left()-headLength, 0.0
	if a.backward {
		lower, tipX = 9, a.to.right()-2
		baseX = tipX + headLength
		startX, endX = baseX, a.from.left()+2
	}
	x, y := startX, a.route[0].y+lower
	fmt.Fprintf(svg, `<path class="arrow" d="M%.1f %.1f`, x, y)
	for _, b := range a.route[1:] {
		toX, toY := b.left(), b.y
		if b.isNode {
			toX, toY = endX, b.y+lower
		}
		fmt.Fprintf(svg, "C%.1f %.1f %.1[1]f %.1[3]f %.1f %.1[3]f", (x+toX)/2, y, toY, toX)
		if x, y = b.right(), b.y; !b.isNode {
			fmt.Fprintf(svg, "H%.1f", x)
		}
	}
	fmt.Fprintf(svg, `"/><path class="head" d="M%.1f %.1fL%.1f %.1fv8z"/>`, tipX, a.to.y+lower, baseX, a.to.y+lower-4)
}
