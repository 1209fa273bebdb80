package stated

import "strings"

// Prose only nominates a rule, by its name or by an example of it. History decides whether it is kept.

// askedOrDenied gives the claim that a sentence makes by naming a rule in one of the phrases.
func askedOrDenied(s sentence, phrases string, claim Claim) []Claim {
	// A rule that is lifted only for some changes is not denied.
	if claim.Denied = s.negates(phrases); claim.Denied && s.has("if|unless|when|only|for") {
		return nil
	}
	return []Claim{claim}
}

var conventionalForm = pattern(`conventionalcommits|type>?\(<?scope|type>\[optional scope|\bfeat(\([\w-]+\))?: \w`)

func commitStyleClaims(s sentence) []Claim {
	const names = "conventional commit*|semantic commit*|angular commit*|commitlint|commitizen"
	if !s.has(names) && !conventionalForm().MatchString(s.raw) {
		return nil
	}
	return askedOrDenied(s, names, claimOf(CommitStyle, conventional))
}

// signOffClaims needs the trailer or its flag. The DCO alone is often quoted, or accepted in another way.
func signOffClaims(s sentence) []Claim {
	if !s.has("signed off|signoff") && !strings.Contains(s.raw, "commit -s") {
		return nil
	}
	return askedOrDenied(s, "signed off|signoff|commit  s", claimOf(SignOff, yes))
}

// changelogClaims does not say what kind of entry is wanted: the files show that.
func (repo repository) changelogClaims(s sentence) []Claim {
	const (
		names  = "changelog*|change log*|release note*|news"
		adding = "add*|updat*|include*|including|writ*|creat*|describ*|entry"
	)
	var named string
	for _, w := range s.list {
		if named == "" && (w.quoted || w.text == strings.ToUpper(w.text) || strings.ContainsAny(w.text, "./")) {
			named = repo.changelogAt(w.text)
		}
	}
	switch {
	case s.forReleasers, !s.has(names) && named == "":
		return nil
	// Someone else writes the changelog, unless it is gathered from the files in a folder.
	case s.has("automatic*|generated|maintainer*|below") && !strings.HasSuffix(named, "/"):
		return []Claim{denialOf(Changelog)}
	case !s.has(adding):
		return nil
	}
	claims := askedOrDenied(s, names, claimOf(Changelog))
	if claims != nil && !claims[0].Denied && named != "" {
		claims = append(claims, claimOf(ChangelogPath, named))
	}
	return claims
}

var quotedLabel = pattern("(?i)[`\"']([^`\"'\n]{0,16}(?:backport|cherry-?pick)[^`\"'\n]{1,60})[`\"']")

func (repo repository) backportClaims(s sentence) (claims []Claim) {
	const upward = "merge up|merged up|merged upward*|upmerg*|up merge*|merge forward|merged forward"
	switch {
	case s.has(noLonger):
		return nil
	case s.has(upward), s.has("merged") && s.has("newer|upper|higher") && s.has("branches"):
		return askedOrDenied(s, upward, claimOf(BackportMethod, mergeUp))
	case !s.has("backport*|back port*|cherry pick*") || s.has(negations+"|"+urgent):
		return nil
	case s.has("bot|automatic*|patchback|mergify*|meeseeksdev") && !s.has("manual*"):
		claims = append(claims, claimOf(BackportMethod, bot))
	case s.has("cherry pick*") && s.has("backport*|branch*"):
		claims = append(claims, claimOf(BackportMethod, cherryPick))
	}
	for _, example := range quotedLabel().FindAllStringSubmatch(s.raw, mostValues) {
		if label := repo.labelLike(example[1]); label != "" && s.has("label*") {
			return append(claims, claimOf(BackportLabel, label))
		}
	}
	return claims
}
