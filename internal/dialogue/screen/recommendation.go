package screen

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func (p profile) replies() []reply {
	var given []reply
	for _, q := range questions {
		if i := slices.IndexFunc(q.replies, func(r reply) bool { return r.id == p[q.step] }); i >= 0 {
			given = append(given, q.replies[i])
		}
	}
	return given
}

func (p profile) score(w workflow.Name) (sum float64) {
	for _, reply := range p.replies() {
		sum += reply.adds[w]
	}
	return math.Round(sum*100) / 100
}

// ruleOfThumb recommends a workflow where there is no history to go on.
func (p profile) ruleOfThumb() workflow.Name {
	switch {
	case p[Versions] == "versions-several":
		return workflow.GitFlow
	case p[Team] == "team-1", p[Releases] == "releases-daily" && p[Tests] == "tests-yes":
		return workflow.TrunkBased
	case p[Team] == "team-6":
		return workflow.GitFlow
	}
	return workflow.GitHubFlow
}

// recommended is the workflow that the replies point to, never one that the person has rejected.
// History only breaks a tie. There is none if the person has rejected them all.
func (p Presenter) recommended(c Screen) (_ answer.Offer, found bool) {
	seen := p.seenOn(c)
	hasHistory, ranked := seen.Exists() && !seen.Result.Fresh, seen.Result.Candidates
	if !hasHistory {
		ranked = nil
	}
	for _, w := range workflow.Standard {
		ranked = append(slices.Clip(ranked), detect.Candidate{Workflow: w})
	}
	ranked = immutable.Without(ranked, func(each detect.Candidate) bool {
		return slices.Contains(c.Rejected, each.Workflow)
	})
	if len(ranked) == 0 {
		return answer.Offer{}, false
	}
	best := slices.MaxFunc(ranked, func(a, b detect.Candidate) int {
		return cmp.Compare(c.Profile.score(a.Workflow), c.Profile.score(b.Workflow))
	})
	if usual := c.Profile.ruleOfThumb(); !hasHistory && !slices.Contains(c.Rejected, usual) {
		best.Workflow = usual
	}
	if !hasHistory {
		return p.choice(c, best.Workflow, vcsconfig.UserSelected), true
	}
	offer := p.choice(c, best.Workflow, vcsconfig.Hybrid)
	offer.Config.ConfidenceScore = min(1, best.Confidence+c.Profile.score(best.Workflow))
	return offer, true
}

func (p Presenter) recommendationView(c Screen) View {
	offered, found := p.recommended(c)
	if !found {
		return p.menuView(c)
	}
	w, seen := offered.Config.Workflow, p.seenOn(c)
	var reasons, grounds []string
	for _, reply := range c.Profile.replies() {
		reasons = append(reasons, reply.reason)
	}
	if c.Profile.score(w) > 0 {
		grounds = append(grounds, "your answers ("+strings.Join(reasons, ", ")+")")
	}
	shown := seen.Workflow()
	if shown != "" && shown != w && !slices.Contains(c.Rejected, shown) {
		evidence := strings.Join(seen.Result.Evidence[:min(1, len(seen.Result.Evidence))], "")
		return View{Question: "**Your answers and the history disagree.** Which should be stored?", Options: []Option{
			stores("confirm", boldTitle(w), offered).hinted("it suits your answers: " + strings.Join(reasons, ", ")),
			stores("history", boldTitle(shown), p.choice(c, shown, vcsconfig.Hybrid)).
				hinted(strings.TrimRight("the history looks like it: "+evidence, ".: ")),
			leads("other", "Neither", c.Forward(Menu).rejecting(w, shown)).hinted("pick from a list"),
		}}
	}
	if shown == w {
		grounds = append(grounds, "the history")
	}
	why := "With little to go on, it is only the best guess."
	if len(grounds) > 0 {
		why = "That goes by " + phrase.List(grounds, "and") + "."
	}
	v := View{
		Question: fmt.Sprintf("**The best fit is %s.** Store it?", w.Title()),
		Lines:    []string{fmt.Sprintf("%s: %s. %s", heading(w.Title()), w.Describe().Suits, why)},
		Options: []Option{
			stores("confirm", "Yes, store it", offered),
			leads("other", "No, we use something else", c.Forward(Menu).rejecting(w)),
			correctOneRule(c),
		},
	}
	p.addDraft(&v, offered)
	return v
}
