package screen

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// profile holds the id of the reply to each question that was not skipped.
type profile map[Step]string

type scores map[workflow.Name]float64

type reply struct {
	id, label string
	reason    string // the reply as the recommendation recalls it
	adds      scores
}

type question struct {
	step    Step
	text    string
	replies []reply
}

var questions = []question{
	{Team, "How many people work on it?", []reply{
		{"team-1", "Just one", "one person", scores{workflow.TrunkBased: 0.3}},
		{"team-2-5", "2 to 5", "2 to 5 people", scores{workflow.GitHubFlow: 0.2}},
		{"team-6", "6 or more", "6 or more people", scores{workflow.GitFlow: 0.2}},
	}},
	{Releases, "How often do you release?", []reply{
		{"releases-daily", "Daily", "daily releases", scores{workflow.TrunkBased: 0.3}},
		{"releases-weekly", "Weekly", "weekly releases", scores{workflow.GitHubFlow: 0.3}},
		{"releases-monthly", "Monthly", "monthly releases", scores{workflow.GitFlow: 0.3}},
		{"releases-quarterly", "Quarterly or less often", "quarterly releases", scores{workflow.GitFlow: 0.3}},
	}},
	{Tests, "Do automated tests check each change?", []reply{
		{"tests-yes", "Yes", "automated tests", nil},
		{"tests-no", "No", "no automated tests", nil},
	}},
	{Versions, "Do you maintain several versions at once?", []reply{
		{
			"versions-several", "Yes, older versions still get fixes", "several versions",
			scores{workflow.GitFlow: 0.4, workflow.ReleaseBranches: 0.4},
		},
		{
			"versions-one", "No, only the latest", "one version",
			scores{workflow.GitHubFlow: 0.2, workflow.TrunkBased: 0.2},
		},
	}},
}

// suggestion gives the place of the reply that history points to, and why. There is none without a why.
func suggestion(step Step, h detect.Habits) (place int, why string) {
	switch days := h.DaysBetweenReleases; {
	case step == Team && h.People > 0:
		return sort.SearchInts([]int{1, 5}, h.People), phrase.Counted(h.People, "regular contributor")
	case step == Releases && days > 0:
		return sort.SearchFloat64s([]float64{3, 15, 55}, days),
			"a release about every " + phrase.Counted(max(1, int(math.Round(days))), "day")
	case step == Tests && h.Tests:
		return 0, "signs of automated tests"
	case step == Versions && h.MaintainedVersions > 1:
		return 0, phrase.Counted(h.MaintainedVersions, "maintained version")
	}
	return 0, ""
}

func (p Presenter) questionView(c Screen) View {
	i := slices.IndexFunc(questions, func(q question) bool { return q.step == c.Step })
	q, following := questions[i], Recommendation
	if i+1 < len(questions) {
		following = questions[i+1].step
	}
	replied := func(id string) Screen {
		next := c.Forward(following)
		next.Profile = profile{}
		maps.Copy(next.Profile, c.Profile)
		next.Profile[c.Step] = id
		return next
	}
	suggested, why := suggestion(c.Step, p.seenOn(c).Result.Habits)
	v := View{Question: fmt.Sprintf("**%s** (question %d of %d)", q.text, i+1, len(questions))}
	for place, reply := range q.replies {
		option := leads(reply.id, reply.label, replied(reply.id))
		if place == suggested && why != "" {
			v.Options = slices.Insert(v.Options, 0, option.hinted("the history shows "+why))
		} else {
			v.Options = append(v.Options, option)
		}
	}
	v.Options = append(v.Options, leads("skip", "None of these, or not sure", replied("")))
	return v
}
