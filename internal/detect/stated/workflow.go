package stated

import (
	"slices"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// readWorkflow finds the checks that a team has scripted itself, with no tool to know them by.
func (repo repository) readWorkflow(s *settings) (claims []Claim) {
	if !strings.Contains(s.lowerText, "pull_request") {
		return nil
	}
	if line := s.lineOf("exit 1|setfailed"); line > 0 && s.lineOf("signed-off-by") > 0 {
		claims = append(claims, Claim{Key: SignOff, Values: []string{yes}, Line: s.lineOf("signed-off-by")})
	}
	if name := s.lowerPath; strings.Contains(name, "backport") || strings.Contains(name, "cherry") {
		if line := s.lineOf("labeled|closed"); line > 0 && s.lineOf("cherry-pick") > 0 {
			claims = append(claims, Claim{Key: BackportMethod, Values: []string{bot}, Line: line})
		}
	}
	return slices.Concat(claims, requiredLabels(s), repo.rejectedBase(s))
}

// longestGuard is the size of a workflow that does nothing but check the base.
// Longer ones compare branches for other ends.
const longestGuard = 4 << 10

var comparedBase = pattern(`(?i)base[._]ref[\s}"']*={1,3}\s*["']?([\w./-]+)`)

// rejectedBase reads a workflow that fails the pull requests to one branch, unless they come from certain others.
func (repo repository) rejectedBase(s *settings) []Claim {
	line := s.lineOf(`exit 1|setfailed|head_ref ==|head_ref" ==|close-pull-request`)
	if line == 0 || len(s.Text) > longestGuard || s.lineOf("actions/setup-") > 0 {
		return nil
	}
	guarded := slices.Concat(s.lookUp("on pull_request branches"), s.lookUp("on pull_request_target branches"))
	if len(repo.liveBranches(guarded)) != 1 {
		guarded = nil
		for _, comparison := range comparedBase().FindAllStringSubmatch(s.Text, -1) {
			guarded = append(guarded, comparison[1])
		}
	}
	if guarded = repo.liveBranches(guarded); len(guarded) != 1 {
		return nil
	}
	script := strings.Join(slices.Concat(s.lookUp("jobs run"), s.lookUp("jobs if"), s.lookUp("jobs with")), "\n")
	var instead, hotfixNames []string
	for _, name := range strings.FieldsFunc(script, func(r rune) bool { return !isNameRune(r) }) {
		branch := repo.liveBranch(strings.TrimRight(name, "."))
		switch {
		case branch != guarded[0] && gitnames.KindOf(branch) == gitnames.Integration:
			instead = including(instead, branch)
		case strings.HasPrefix(name, "hotfix/"), strings.HasPrefix(name, "hotfix-"):
			hotfixNames = including(hotfixNames, name[:len("hotfix/")]+"*")
		case name == "patch" && strings.Contains(script, `"patch"`):
			hotfixNames = including(hotfixNames, name)
		}
	}
	if len(instead) != 1 || s.lineOf("head_ref|head.ref|target |base branch") == 0 {
		return nil
	}
	claims := []Claim{claimOf(WorkBranch, instead...), denialOf(WorkBranch, guarded...)}
	if len(hotfixNames) > 0 {
		claims = append(claims, claimOf(HotfixBase, guarded...), claimOf(HotfixName, hotfixNames[0]))
	}
	for i := range claims {
		claims[i].Line = line
	}
	return claims
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("./_-", r)
}
