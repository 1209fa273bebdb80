package command

import (
	"errors"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// takeBackWord is the value that hands a convention back to detection.
const takeBackWord = "detected"

// Correction is what a Set says about a project that uses this system. An error is inline Markdown for a maintainer.
func (c Command) Correction(system vcsconfig.System) (answer.Correction, error) {
	switch {
	case c.takesBack():
		return answer.TakeBack(vcsconfig.Describe(c.Key).Key), nil
	case c.removesWords():
		return answer.Words(system, ""), nil
	case c.setsWords() && c.Text == "":
		return answer.Correction{}, errors.New("`details` needs your words, or `none` to remove them")
	case c.setsWords():
		return answer.Words(system, c.Text), nil
	}
	setting, err := vcsconfig.ParseSetting(c.Key, c.Text)
	return answer.Correction{Key: setting.Key, Values: setting.Values}, err
}

// Branches lists the branches that a command names, which must exist for it to count.
func (c Command) Branches() []string {
	var named vcsconfig.Conventions
	if c.Verb != Set || c.takesBack() || named.Set(c.Key, c.Text) != nil {
		return nil
	}
	return named.Branches()
}

func (c Command) takesBack() bool {
	_, known := vcsconfig.ConventionNamed(c.Key)
	return known && workflow.Letters(c.Text) == takeBackWord
}

func (c Command) setsWords() bool {
	return c.Verb == Set && slices.Contains([]string{answer.WordsKey, "description"}, workflow.Letters(c.Key))
}

func (c Command) removesWords() bool {
	return c.setsWords() && slices.Contains([]string{"none", "clear", "unset", takeBackWord}, workflow.Letters(c.Text))
}
