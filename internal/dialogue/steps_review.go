package dialogue

import (
	"cmp"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// addReview offers each detected rule beside the team's words, to keep or to drop. A rule that has been decided
// keeps its place, as a box that stores nothing. So does the one under the last click.
func (s State) addReview(v *View, here screen, clicked int) {
	here.Review = true
	detected := s.Answer.Config
	detected.Conventions, detected.Details = detected.Conventions.Or(s.Answer.detected()), s.Config.Details
	detected.Conventions.WorkBranch = cmp.Or(s.Config.Conventions.WorkBranch, detected.Conventions.WorkBranch)
	detected.Adaptations = vcsconfig.AdaptationsFor(detected)
	next := screen{Step: Done, Review: true}
	for _, told := range detected.Sentences() {
		key := told.Key
		kept := []correction{{Key: key, Values: detected.Conventions.Get(key)}}
		for _, dependent := range dependents[key] {
			if values := detected.Conventions.Get(dependent); len(values) > 0 && detected.Sentence(dependent) == "" {
				kept = append(kept, correction{Key: dependent, Values: values})
			}
		}
		if len(kept[0].Values) == 0 {
			continue
		}
		// A rule in force is shown as it is stored, which a correction to another may have changed.
		stored := cmp.Or(s.Config.Sentence(key), told.Text)
		keep := corrects("keep-"+key, "**Keep:** "+told.Text, next, kept...)
		drop := sets("drop-"+key, "**Drop:** "+stored, next, key)
		keep.combines, drop.combines = true, true
		c, decided := correctionOf(s.Corrections, key)
		inForce := len(s.Config.Conventions.Get(key)) > 0
		listed, unlisted := keep, []Option{drop}
		if inForce {
			listed, unlisted = drop, []Option{keep}
		}
		needed := inForce && key == vcsconfig.WorkBranchKey && s.Config.Workflow != workflow.Custom
		if decided && c.InferredUnder == "" || needed || len(v.Options)+1 == clicked {
			label := "Left out: " + told.Text
			if inForce {
				label = "Kept: " + stored
			}
			listed, unlisted = leads("review-"+key, label, here.aboutRule(key)).hinted("change"), []Option{keep, drop}
		}
		listed.Reviews = true
		v.Options, v.unlisted = append(v.Options, listed), append(v.unlisted, unlisted...)
	}
	if len(v.Options) > 0 {
		v.Lines = []string{"**Do these detected rules fit your words?** " +
			"Tick “Keep” to add one that agents are not told, and “Drop” to take one away."}
	}
}
