package graph

// A Quirk is something that GitHub may do although its documentation does not say so.
type Quirk string

// The quirks of the GraphQL API.
const (
	LatePullRefs         Quirk = "LatePullRefs"         // refs/pull/N/head does not exist yet
	ForkCommitsUnknown   Quirk = "ForkCommitsUnknown"   // a comparison does not find a fork's commit by its id
	StaleHeads           Quirk = "StaleHeads"           // a pull request still shows the head before its last push
	UnrelatedNotFound    Quirk = "UnrelatedNotFound"    // a comparison of unrelated histories fails
	ComparisonsKeepOld   Quirk = "ComparisonsKeepOld"   // a comparison lists only its oldest 250 commits
	HistoryWithoutBodies Quirk = "HistoryWithoutBodies" // an issue's edit history has no texts
)
