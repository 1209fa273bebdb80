package flowchart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Sizes in pixels. The widths of letters are those of the page's fonts.
const (
	phoneWidth  = 340.0 // what a phone leaves for an issue's text
	lineHeight  = 17.0
	nodeLetter  = 8.5
	labelLetter = 7.0
	rankGap     = 22.0
	boxGap      = 8.0
	margin      = 2.0
)

type box struct {
	text     string
	isNode   bool   // otherwise a point on an arrow, perhaps with its label
	rank     int    // its row
	previous []*box // its neighbours in the rank before

	lines         []string
	x, y, rankTop float64 // x and y are its middle
	width, height float64
}

func (b *box) top() float64    { return b.y - b.height/2 }
func (b *box) bottom() float64 { return b.y + b.height/2 }

type arrow struct {
	from, to *box
	label    string
	backward bool
	route    []*box // by rank, both ends included
}

func (a *arrow) ends() (first, last *box) {
	if a.backward {
		return a.to, a.from
	}
	return a.from, a.to
}

type chart struct {
	nodes  []*box
	arrows []*arrow
}

func chartOf(arrows []Arrow) *chart {
	c := &chart{}
	// node finds the node with a text, or adds it. A loop gets a second one, since it reads as well unrolled.
	node := func(text string, other *box) *box {
		if i := slices.IndexFunc(c.nodes, func(b *box) bool { return b.text == text }); i >= 0 && c.nodes[i] != other {
			return c.nodes[i]
		}
		c.nodes = append(c.nodes, &box{text: text, isNode: true})
		return c.nodes[len(c.nodes)-1]
	}
	for _, a := range arrows {
		from := node(a.From, nil)
		c.arrows = append(c.arrows, &arrow{from: from, to: node(a.To, from), label: a.Label})
	}
	return c
}

// layOut gives every box its size and position.
func (c *chart) layOut() (width, height float64) {
	c.rank()
	ranks := c.route()
	height = margin
	for _, rank := range ranks {
		fit(rank)
		var tallest float64
		for _, b := range rank {
			tallest = max(tallest, b.height)
		}
		for _, b := range rank {
			b.rankTop, b.y = height, height+tallest/2
		}
		height += tallest + rankGap
		width = max(width, breadth(rank))
	}
	for _, rank := range ranks {
		spread(rank, width)
	}
	return width + 2*margin, height - rankGap + margin
}

// fit wraps the texts of a row no more than it takes to fit a phone. The letters never shrink.
func fit(rank []*box) {
	for _, letters := range []int{40, 24, 18, 14, 11, 9} {
		for _, b := range rank {
			b.lines = wrap(b.text, letters)
			b.width, b.height = b.measure()
		}
		if breadth(rank)+2*margin <= phoneWidth {
			return
		}
	}
}

func (b *box) measure() (width, height float64) {
	var letters float64
	for _, line := range b.lines {
		letters = max(letters, float64(uniseg.StringWidth(line)))
	}
	height = lineHeight * float64(len(b.lines))
	if b.isNode {
		return letters*nodeLetter + 20, height + 18
	}
	return letters*labelLetter + 4, height + 4
}

// wrap breaks a text where Unicode allows, such as after a space, a slash or a hyphen.
func wrap(text string, letters int) (lines []string) {
	for state := -1; text != ""; {
		var word string
		word, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		if last := len(lines) - 1; last >= 0 && uniseg.StringWidth(strings.TrimSpace(lines[last]+word)) <= letters {
			lines[last] += word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// rank puts nodes in the even ranks. An arrow that would close a cycle runs backward.
func (c *chart) rank() {
	next := map[*box][]*box{}
	var leadsTo func(from, to *box, seen map[*box]bool) bool
	leadsTo = func(from, to *box, seen map[*box]bool) bool {
		seen[from] = true
		return from == to ||
			slices.ContainsFunc(next[from], func(b *box) bool { return !seen[b] && leadsTo(b, to, seen) })
	}
	for _, a := range c.arrows {
		a.backward = leadsTo(a.to, a.from, map[*box]bool{})
		first, last := a.ends()
		next[first] = append(next[first], last)
	}
	for range c.nodes {
		for _, a := range c.arrows {
			first, last := a.ends()
			last.rank = max(last.rank, first.rank+2)
		}
	}
	// Each node then moves up to its nearest target, which keeps arrows short.
	for _, node := range c.nodes {
		if targets := next[node]; len(targets) > 0 {
			node.rank = slices.MinFunc(targets, func(a, b *box) int { return a.rank - b.rank }).rank - 2
		}
	}
}

// route gives an arrow a place in each rank that it crosses, so that it runs through no node or label.
func (c *chart) route() (ranks [][]*box) {
	add := func(b *box) {
		for len(ranks) <= b.rank {
			ranks = append(ranks, nil)
		}
		ranks[b.rank] = append(ranks[b.rank], b)
	}
	for _, node := range c.nodes {
		add(node)
	}
	for _, a := range c.arrows {
		first, last := a.ends()
		a.route = []*box{first}
		for rank := first.rank + 1; rank < last.rank; rank++ {
			bend := &box{rank: rank, previous: []*box{a.route[len(a.route)-1]}}
			a.route = append(a.route, bend)
			add(bend)
		}
		last.previous = append(last.previous, a.route[len(a.route)-1])
		a.route[1].text = a.label
		a.route = append(a.route, last)
	}
	return ranks
}

// breadth is what boxes take up side by side.
func breadth(boxes []*box) float64 {
	total := -boxGap
	for _, b := range boxes {
		total += b.width + boxGap
	}
	return total
}

// spread puts each box in line with those that lead to it, as far as the others and the edges leave room.
func spread(rank []*box, room float64) {
	for _, b := range rank {
		for _, previous := range b.previous {
			b.x += previous.x / float64(len(b.previous))
		}
		if len(b.previous) == 0 {
			b.x = margin + room/2
		}
	}
	rank = slices.SortedStableFunc(slices.Values(rank), func(a, b *box) int { return cmp.Compare(a.x, b.x) })
	// Packing from each side gives two layouts without overlap. Their mean has none either, and is balanced.
	forward, backward := make([]float64, len(rank)), make([]float64, len(rank))
	from, to := margin, margin+room
	for i, b := range rank {
		forward[i] = max(from, min(b.x-b.width/2, margin+room-breadth(rank[i:])))
		from = forward[i] + b.width + boxGap
	}
	for i, b := range slices.Backward(rank) {
		backward[i] = min(to, max(b.x+b.width/2, margin+breadth(rank[:i+1])))
		to = backward[i] - b.width - boxGap
	}
	for i, b := range rank {
		b.x = (forward[i] + backward[i]) / 2
	}
}
