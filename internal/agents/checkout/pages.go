package checkout

import (
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/githistory"
)

// Pages finds the project's templates and guides that a plan points to.
func (c *Checkout) Pages() guidance.Pages {
	if c.dir == nil {
		return guidance.Pages{}
	}
	return guidance.PagesOf(githistory.ReadGuides(c.dir))
}
