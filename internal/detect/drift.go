package detect

// Drifted says whether the workflow or the work branch has clearly moved between two detections.
// It compares what was seen then with what is seen now, never with what a person answered,
// so it does not argue with someone who overruled the detector on the same evidence.
func Drifted(atConfirmation, now Result) bool {
	if len(atConfirmation.Candidates) == 0 || len(now.Candidates) == 0 || atConfirmation.Fresh || atConfirmation.Partial || now.Fresh || now.Partial {
		return false
	}
	if now.Migration != nil && now.Migration.To != atConfirmation.Best() {
		return true
	}
	return now.Confidence >= Confident && atConfirmation.Confidence >= Confident &&
		(now.Best() != atConfirmation.Best() || now.Conventions.WorkBranch != atConfirmation.Conventions.WorkBranch)
}
