package hook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/checkout"
)

// pullRequest is one that a command opens or edits.
// A field is empty if the command leaves it out, and unknown if only running the command would tell.
type pullRequest struct {
	repository, base, head, title string
	exists                        bool // so it keeps its base unless one is given
}

// The options of `gh pr create` and `gh pr edit` that take no value.
var ghSwitches = strings.Fields(`-d --draft -f --fill --fill-first --fill-verbose -w --web -e --editor --dry-run
	--no-maintainer-edit --remove-milestone`)

var pullsEndpoint = regexp.MustCompile(`(?:^|/)repos/([^/]+/[^/]+)/pulls(/[^/]+)?$`)

// pullRequestOf reads the arguments of gh. It is nil unless they open or edit a pull request.
func pullRequestOf(words []string) *pullRequest {
	if len(words) > 0 && words[0] == "api" {
		return pullRequestOfAPI(parseArguments(words[1:], func(option string) bool {
			return !slices.Contains([]string{"-i", "--include", "--silent", "--verbose", "--paginate"}, option)
		}))
	}
	args := parseArguments(words, func(option string) bool { return !slices.Contains(ghSwitches, option) })
	if len(args.words) < 2 || args.words[0] != "pr" || args.has("--dry-run") ||
		!slices.Contains([]string{"create", "new", "edit"}, args.words[1]) {
		return nil
	}
	pull := &pullRequest{
		repository: args.value("-R", "--repo"), base: args.value("-B", "--base"), head: args.value("-H", "--head"),
		title: args.value("-t", "--title"), exists: args.words[1] == "edit",
	}
	if pull.exists && len(args.words) > 2 { // It is a branch, a number or an address.
		if pull.head = args.words[2]; strings.Trim(pull.head, "#0123456789") == "" {
			pull.head = unknown
		} else if address, _, isAddress := strings.Cut(pull.head, "/pull/"); isAddress {
			pull.repository, pull.head = address, unknown
		}
	}
	return pull
}

func pullRequestOfAPI(args arguments) *pullRequest {
	found := pullsEndpoint.FindStringSubmatch(strings.Join(args.words, " "))
	if found == nil || strings.EqualFold(args.value("-X", "--method"), "GET") {
		return nil
	}
	fields := map[string]string{}
	for _, field := range args.values("-f", "--raw-field", "-F", "--field") {
		name, value, _ := strings.Cut(field, "=")
		fields[name] = value
	}
	pull := &pullRequest{
		base: fields["base"], head: cmp.Or(fields["head"], unknown), title: fields["title"], exists: true,
	}
	if !strings.ContainsAny(found[1], "{:") { // gh fills in {owner}/{repo} from the clone.
		pull.repository = found[1]
	}
	pull.head = strings.Replace(pull.head, "{branch}", "HEAD", 1)
	return pull
}

// pushOf reads the arguments of `git push`. It is nil if they push no branch.
func pushOf(words []string) *checkout.PushCommand {
	args := parseArguments(words, func(option string) bool {
		return slices.Contains([]string{"-o", "--push-option", "--repo", "--receive-pack", "--exec"}, option)
	})
	push := &checkout.PushCommand{
		Remote: args.value("--repo"), All: args.has("--all", "--branches", "--mirror"),
		Force: args.has("-f", "--force", "--force-with-lease", "--mirror"), Delete: args.has("-d", "--delete"),
	}
	if len(args.words) > 0 {
		push.Remote, push.Refspecs = args.words[0], args.words[1:]
	}
	if args.has("--tags") && len(push.Refspecs) == 0 || slices.Index(push.Refspecs, "tag") == 0 ||
		args.has("-n", "--dry-run") {
		return nil
	}
	return push
}

// arguments are a command's options, by their names as typed, and its other words.
type arguments struct {
	options map[string][]string
	words   []string
}

func parseArguments(words []string, takesValue func(option string) bool) arguments {
	parsed := arguments{options: map[string][]string{}}
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		set := func(name, value string, attached bool) {
			if !attached && takesValue(name) && len(words) > 1 {
				value, words = words[1], words[1:]
			}
			parsed.options[name] = append(parsed.options[name], value)
		}
		switch {
		case strings.HasPrefix(word, "--"):
			set(strings.Cut(word, "="))
		case strings.HasPrefix(word, "-") && word != "-":
			for i := 1; i < len(word); i++ {
				name := "-" + word[i:i+1]
				if takesValue(name) {
					set(name, strings.TrimPrefix(word[i+1:], "="), i+1 < len(word))
					break
				}
				set(name, "", true)
			}
		default:
			parsed.words = append(parsed.words, word)
		}
	}
	return parsed
}

func (a arguments) values(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, a.options[name]...)
	}
	return values
}

func (a arguments) has(names ...string) bool { return len(a.values(names...)) > 0 }

func (a arguments) value(names ...string) string { return cmp.Or(a.values(names...)...) }
