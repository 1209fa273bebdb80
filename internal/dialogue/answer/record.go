package answer

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// How much a Record remembers.
const keptAnswers, keptPlanned = 5, 30

// Record is the answer that stands, with its history. It is stored as JSON, so the names are a format.
type Record struct {
	Config      *vcsconfig.Config  `json:"config,omitempty"` // nil until there is an answer
	Basis       Basis              `json:"basis,omitzero"`
	Corrections Corrections        `json:"corrections,omitempty"`
	Earlier     []vcsconfig.Config `json:"earlier,omitempty"` // configs that were replaced, oldest first
	Planned     []string           `json:"planned,omitempty"` // branches that a person has still to create
	Gone        []string           `json:"gone,omitempty"`    // branches that Config names and that no longer exist
}

// Stored is the answer that stands. There must be one.
func (r Record) Stored() Answer { return Answer{*r.Config, r.Basis} }

// Inherits reports whether the config is the account's default, and not an answer given here.
func (r Record) Inherits() bool { return r.Config != nil && r.Config.InheritedFrom != "" }

// HasOwnAnswer reports whether a person has answered for this repository.
func (r Record) HasOwnAnswer() bool { return r.Config != nil && !r.Inherits() }

// IsGone reports whether a confirmed branch no longer exists.
func (r Record) IsGone(branch string) bool { return slices.Contains(r.Gone, branch) }

// Editions lists the config that stands and those before it, newest first.
func (r Record) Editions() []vcsconfig.Config {
	if r.Config == nil {
		return nil
	}
	all := slices.Concat(r.Earlier, []vcsconfig.Config{*r.Config})
	slices.Reverse(all)
	return all
}

// Renewal is the answer that one edition of the config is still right, if that edition is remembered.
func (r Record) Renewal(edition string) (_ Offer, remembered bool) {
	editions := r.Editions()
	if i := slices.IndexFunc(editions, func(c vcsconfig.Config) bool { return EditionID(c) == edition }); i != 0 {
		return Offer{Answer: Of(editions[max(i, 0)])}, i > 0
	}
	offer := Offer{Answer: r.Stored(), Renews: true}
	offer.FromFile = false
	return offer, true
}

// Draft is the record as it would be if an offer were taken now.
func (r Record) Draft(offer Offer) Record {
	if !offer.Renews {
		afterEverything := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
		r.Take(offer, "", Moment{At: afterEverything})
	}
	return r
}

// Take stores an offer, unless a later answer stands. Either way it returns the config that the person gave.
func (r *Record) Take(offer Offer, by string, at Moment) (given vcsconfig.Config, stands bool) {
	r.makeOwn(by, at.At)
	offer.Moment, offer.Config.InheritedFrom = at, ""
	offer.Config.ConfirmedBy, offer.Config.ConfirmedAt = by, at.At
	if r.isOutranked(at) {
		r.Correct(by, at.At, offer.Says...)
		return offer.Derive(Corrections{}.With(by, at.At, offer.Says...)), false
	}
	r.Corrections = r.Corrections.With(by, at.At, offer.Says...)
	if r.Config != nil && !offer.Renews {
		r.doubtEarlierCorrections(offer.Answer)
	}
	config := offer.Derive(r.Corrections)
	if offer.Renews { // A config from a file or an earlier release stays as the person saw it.
		derived := config
		config = *r.Config
		config.ConfirmedBy, config.ConfirmedAt = derived.ConfirmedBy, derived.ConfirmedAt
	}
	r.Adopt(Answer{config, offer.Basis})
	config.ConfirmedBy, config.ConfirmedAt = by, at.At
	return config, true
}

func (r Record) isOutranked(at Moment) bool { return r.Config != nil && at.Before(r.Basis.Moment) }

// doubtEarlierCorrections marks what a new answer may outdate: words and notes if any rule changes,
// and corrected branches if the workflow does. Only a person can tell whether it has.
func (r *Record) doubtEarlierCorrections(next Answer) {
	config := next.Derive(r.Corrections)
	otherWorkflow := config.Type != r.Config.Type || config.Workflow != r.Config.Workflow
	otherRules := otherWorkflow || len(Differences(r.Config.Conventions, config.Conventions)) > 0
	r.Corrections = slices.Clone(r.Corrections)
	for i, c := range r.Corrections {
		isSaidAgain := slices.Equal(c.Values, next.Uncorrected.Get(c.Key)) || !c.At.Before(next.Moment.At)
		if c.IsStated() && len(c.Values) > 0 && !isSaidAgain &&
			(IsText(c.Key) && otherRules || IsBranchRule(c.Key) && otherWorkflow) {
			r.Corrections[i].Doubt = MayBeOutdated
		}
	}
}

// Doubted lists the corrections in force that a person has still to be asked about, for one reason.
func (r Record) Doubted(doubt Doubt) Corrections {
	return immutable.Without(r.Corrections, func(c Correction) bool {
		return c.Doubt != doubt || !c.HoldsIn(*r.Config)
	})
}

// TakeFinished stores a config that has its corrections in it, as the file has, and keeps those for later answers.
// found are the corrections that it seems to hold, besides those that it lists.
func (r *Record) TakeFinished(given Answer, by string, found []Correction, latest Proposal) (stands bool) {
	if r.isOutranked(given.Moment) {
		return false
	}
	config := given.Config
	isLater := func(c Correction) bool { return c.At.After(given.Moment.At) }
	kept := immutable.Without(r.Corrections, func(c Correction) bool { return !c.HoldsIn(config) && !isLater(c) })
	found = immutable.Without(found, func(c Correction) bool {
		_, known := kept.Of(c.Key)
		return known && c.InferredUnder != ""
	})
	for _, key := range immutable.Except(config.Corrected, WordsKey) {
		found = append(found, Correction{Key: key, Values: config.Conventions.Get(key)})
	}
	found = append(found, TextsIn(config)...)
	for i, c := range found {
		if c.IsStated() && len(c.Values) > 0 && config.IsUncertain(c.Key) {
			found[i].Doubt = MayBeOutdated
		}
	}
	r.Corrections = kept.With(by, given.Moment.At, found...)
	given.Reading, given.CloseCalls = latest.ReadAs(config.Workflow), map[string][]string{}
	for _, key := range immutable.Except(config.Uncertain, WordsKey) {
		given.CloseCalls[key] = latest.closeCalls()[key]
	}
	if slices.ContainsFunc(r.Corrections, isLater) {
		given.Config = given.Derive(r.Corrections)
	}
	r.Adopt(given)
	return true
}

// Correct takes a person's corrections. Before the first answer they wait for it.
func (r *Record) Correct(by string, at time.Time, corrections ...Correction) {
	r.makeOwn(by, at)
	isLate := r.isOutranked(Moment{At: at})
	for _, c := range corrections {
		if isLate && c.Doubt == NewWords {
			c.Doubt = MayBeOutdated
		}
		if !isLate && c.TakenBack && r.Config != nil { // A file's own value would come back otherwise.
			_ = r.Basis.Uncorrected.Put(c.Key, r.Stored().Detected().Get(c.Key)...)
		}
		r.Corrections = r.Corrections.With(by, at, c)
	}
	if r.Config != nil {
		r.Adopt(Answer{r.Stored().Derive(r.Corrections), r.Basis})
	}
}

// makeOwn turns an inherited answer into the repository's own, which no change of the default touches.
func (r *Record) makeOwn(by string, at time.Time) {
	if r.Inherits() {
		own := *r.Config
		own.InheritedFrom, own.ConfirmedBy, own.ConfirmedAt = "", by, at
		r.Config, r.Corrections = &own, r.Corrections.With(by, time.Time{}, TextsIn(own)...)
	}
}

// Adopt makes an answer the one that stands.
func (r *Record) Adopt(a Answer) {
	if r.HasOwnAnswer() && EditionID(*r.Config) != EditionID(a.Config) {
		r.Earlier = immutable.Append(r.Earlier, *r.Config, keptAnswers)
	}
	r.Config, r.Basis = &a.Config, a.Basis
	named := a.Config.Conventions.Branches()
	r.Gone = immutable.Without(r.Gone, func(branch string) bool { return !slices.Contains(named, branch) })
}

// JoinVersionLines adds lines that were cut since confirmation, as the proposal said it would. It is no new answer.
func (r *Record) JoinVersionLines(lines []string) {
	config := r.Config.WithNewVersionLines(lines)
	if c, ok := r.Corrections.Of(vcsconfig.ReleaseBranchesKey); ok {
		c.Values = config.Conventions.ReleaseBranches
		r.Corrections = r.Corrections.With(c.By, c.At, c)
	}
	r.Config, r.Basis.Uncorrected.ReleaseBranches = &config, config.Conventions.ReleaseBranches
}

// Plan notes branches that are still to be created, so that they are not reported as gone.
func (r *Record) Plan(branches ...string) {
	for _, branch := range immutable.Except(branches, r.Planned...) {
		r.Planned = immutable.Append(r.Planned, branch, keptPlanned)
	}
}

// AsInFile is a config as it comes back from its file, so that the two can be compared.
func AsInFile(c vcsconfig.Config) vcsconfig.Config { return c.Document().Config }

// ContentID identifies what a config says.
func ContentID(c vcsconfig.Config) string { return Digest(c.Content()...) }

// EditionID identifies what a config says, and when it was said.
func EditionID(c vcsconfig.Config) string {
	return fmt.Sprintf("%s@%d", ContentID(c), c.ConfirmedAt.Unix())
}

// Digest identifies plain data. Stored states hold digests, so the recipe must not change.
func Digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // plain data always encodes
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
