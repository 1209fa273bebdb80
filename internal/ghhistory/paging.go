package ghhistory

import (
	"cmp"
	"errors"

	"github.com/branchwise/branchwise/internal/github/graphql"
)

const (
	fullPage     = 100
	smallestPage = 6
)

// shrinking runs attempt, and again with half the page size after each timeout.
// The size that worked is kept for the next page.
func shrinking(size *int, attempt func(size int) error) error {
	for {
		err := attempt(*size)
		if !errors.Is(err, graphql.ErrTimeout) || *size/2 < smallestPage {
			return err
		}
		*size /= 2
	}
}

// pager is the place reached in a connection.
type pager struct {
	size     int
	cursor   *string
	ended    bool // there is no more
	cutShort bool // timeouts kept some of what was wanted from being read
}

const pageFields = `pageInfo{endCursor hasNextPage}`

type pageInfo struct {
	EndCursor   *string
	HasNextPage bool
}

func (p *pager) open() bool { return !p.ended && !p.cutShort }

// advance reads a full page, in a few smaller ones if GitHub times out.
func (p *pager) advance(readPage func(size int) (pageInfo, error)) error {
	const maxPieces = 9
	p.size = cmp.Or(p.size, fullPage)
	for wanted, pieces := fullPage, 0; wanted > 0 && p.open(); pieces++ {
		if pieces == maxPieces {
			p.cutShort = true
			break
		}
		err := shrinking(&p.size, func(size int) error {
			info, err := readPage(min(size, wanted))
			if err == nil {
				p.cursor, p.ended, wanted = info.EndCursor, !info.HasNextPage, wanted-size
			}
			return err
		})
		if p.cutShort = errors.Is(err, graphql.ErrTimeout); err != nil && !p.cutShort {
			return err
		}
	}
	return nil
}
