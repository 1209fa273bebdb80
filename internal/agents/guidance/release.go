package guidance

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/phrase"
)

var (
	releaseVersion  = regexp.MustCompile(`\d+(\.\d+)*([-.+]?[A-Za-z]+[.\d]*\d|-[A-Za-z]+)?`)
	startsAsVersion = regexp.MustCompile(`^[vV]?\d`).MatchString
	tagNumbers      = regexp.MustCompile(`(YYYY|X)([._][A-Z]+)*`)
)

// stages are the branches that a release passes through after the work branch.
func (p planner) stages() []string { return basecheck.RoutesOf(p.config).Pipeline[1:] }

// isPromotion reports whether a release is the work branch as it stands, with no branch of its own.
func (p planner) isPromotion() bool { return p.kind == Release && p.Branch == p.config.Base() }

// routeRelease finds where a release starts and goes, and names its branch and its tag.
func (p *planner) routeRelease() error {
	rules, version := p.config.Conventions, releaseVersion.FindString(p.change.Description)
	promoted := len(rules.Environments) > 0 && len(p.stages()) > 0 && len(rules.ReleaseNames) == 0
	if version == "" && (!promoted || rules.TagPattern != "") {
		return errors.New("give the release's version as its description, such as 1.4.0")
	}
	p.change.Description = strings.TrimSpace("release " + version)
	if numbers := tagNumbers.FindString(rules.TagPattern); strings.Contains(numbers, "_") {
		p.Tag = strings.Replace(rules.TagPattern, numbers, strings.ReplaceAll(version, ".", "_"), 1)
	} else if numbers != "" {
		p.Tag = strings.Replace(rules.TagPattern, numbers, version, 1)
	}
	if p.clone.Tags[p.Tag] != "" {
		return fmt.Errorf("the tag %s exists already: give the next version", phrase.Code(p.Tag))
	}
	line, stages := lineOf(p.config, version), p.stages()
	p.start, p.Branch, p.MergeMethod = p.Base, p.releaseBranch(version), rules.MergeMethod
	switch {
	case line != "" && line != p.Base:
		p.start, p.Base = line, line
	case len(stages) > 0:
		p.Base, p.MergeMethod = stages[0], cmp.Or(rules.PromotionMethod, rules.MergeMethod)
		if promoted {
			p.Branch = p.start
		}
	}
	return nil
}

// releaseBranch avoids the names of the maintained versions, which are often protected by a pattern.
func (p planner) releaseBranch(version string) string {
	rules := p.config.Conventions
	shapes := rules.ReleaseShapes()
	i := slices.IndexFunc(shapes, func(shape string) bool {
		start, _, _ := strings.Cut(shape, "*")
		return !slices.ContainsFunc(rules.Branches(), func(line string) bool { return strings.HasPrefix(line, start) })
	})
	return p.clone.freeName(strings.Replace(shapes[max(i, 0)], "*", version, 1), p.config)
}

// releaseSteps take a merged release on to production, tag it there, and bring its own commits back.
func (p planner) releaseSteps() (steps []Step) {
	released := p.Base
	if stages := p.stages(); p.Base != p.start {
		for _, stage := range stages[1:] {
			steps = append(steps, p.mergeStep("Once it works on %s, promote it to %s", released, stage))
			released = stage
		}
	}
	if p.Tag != "" {
		step := Step{What: "Tag the release on " + phrase.Code(released) + ", unless the project's CI does that."}
		step.Commands = []string{fmt.Sprintf("git tag -a -m %s %s %s",
			Quote(p.Tag), Quote(p.Tag), Quote(p.clone.startPoint(released)))}
		if project := p.clone; !project.NoRemote {
			project.Push = project.Fetch
			step.Commands = []string{
				project.FetchCommand(released), step.Commands[0], project.PushCommand(Quote("refs/tags/" + p.Tag)),
			}
		}
		steps = append(steps, step)
	}
	if p.Base != p.start && !p.isPromotion() {
		steps = append(steps, p.mergeStep("Merge %s back into %s", released, p.start))
	}
	return steps
}
