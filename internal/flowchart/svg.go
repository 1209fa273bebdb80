// Package flowchart draws how changes flow between branches, as SVG, so that a page needs no network.
package flowchart

import (
	"fmt"
	"html"
	"strings"
)

// Arrow is one step of a flow, in plain text.
type Arrow struct{ From, To, Label string }

// maxArrows bounds the work that a diagram typed into a comment can cause.
const maxArrows = 50

// Draw draws arrows from top to bottom, for a page that styles the classes flowchart, node, arrow, head and label.
// It gives "" for none.
func Draw(arrows []Arrow) string {
	if len(arrows) == 0 {
		return ""
	}
	c := chartOf(arrows[:min(len(arrows), maxArrows)])
	width, height := c.layOut()
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg class="flowchart" role="img" aria-label="%s" width="%.0f" height="%.0f">`,
		html.EscapeString(c.description()), width, height)
	for _, a := range c.arrows {
		a.draw(&svg)
	}
	for _, a := range c.arrows {
		if a.label != "" {
			a.route[1].draw(&svg, "label")
		}
	}
	for _, node := range c.nodes {
		node.draw(&svg, "node")
	}
	return svg.String() + "</svg>"
}

// description is the diagram for a screen reader.
func (c *chart) description() string {
	text := "How changes flow between branches."
	for _, a := range c.arrows {
		text += " " + strings.TrimSuffix(fmt.Sprintf("%s to %s: %s", a.from.text, a.to.text, a.label), ": ") + "."
	}
	return text
}

func (b *box) draw(svg *strings.Builder, class string) {
	fmt.Fprintf(svg, `<g class="%s"><rect x="%.1f" y="%.1f" width="%.1f" height="%.1f"/>`,
		class, b.x-b.width/2, b.top(), b.width, b.height)
	y := b.y - lineHeight*float64(len(b.lines)-1)/2
	for i, line := range b.lines {
		fmt.Fprintf(svg, `<text x="%.1f" y="%.1f">%s</text>`, b.x, y+lineHeight*float64(i), html.EscapeString(line))
	}
	svg.WriteString("</g>")
}

type point struct{ x, y float64 }

func (p point) String() string { return fmt.Sprintf("%.1f,%.1f ", p.x, p.y) }

func (a *arrow) draw(svg *strings.Builder) {
	const headLength, headWidth = 8.0, 8.0
	first, last := a.ends()
	from := point{first.meets(a.route[1]), first.bottom()}
	to := point{last.meets(a.route[len(a.route)-2]), last.top()}
	// The line stops at the base of the arrow's head.
	tip, base := to, &to
	if a.backward {
		tip, base = from, &from
		from.y += headLength
	} else {
		to.y -= headLength
	}
	head := fmt.Sprintf("%s%s%s", tip, point{base.x - headWidth/2, base.y}, point{base.x + headWidth/2, base.y})

	path := "M" + from.String()
	curveTo := func(next point) {
		middle := (from.y + next.y) / 2
		path += fmt.Sprintf("C%s%s%s", point{from.x, middle}, point{next.x, middle}, next)
	}
	for _, bend := range a.route[1 : len(a.route)-1] {
		curveTo(point{bend.x, bend.rankTop})
		from = point{bend.x, 2*bend.y - bend.rankTop}
		path += "L" + from.String()
	}
	curveTo(to)
	fmt.Fprintf(svg, `<path class="arrow" d="%s"/><polygon class="head" points="%s"/>`, path, head)
}

// meets is where an arrow by way of bend touches a node. Arrows from different sides thus stay apart.
func (b *box) meets(bend *box) float64 {
	reach := max(b.width/2-14, 6) // short of the rounded corners
	return b.x + max(-reach, min(reach, bend.x-b.x))
}
