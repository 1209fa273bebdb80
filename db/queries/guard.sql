-- name: PullRequest :one
SELECT * FROM pull_requests WHERE repository_id = $1 AND number = $2;

-- name: PullRequestsAt :many
SELECT * FROM pull_requests WHERE repository_id = $1 AND head_sha = $2 AND verdict <> '' ORDER BY number;

-- name: RequestCheck :exec
-- One that is waiting keeps its place in line, and one that was put off comes forward.
-- A delivery that comes late does not replace the head of a later push.
INSERT INTO pull_requests (repository_id, number, due_at, outsider, expected_sha, pushed_at, requests)
VALUES ($1, $2, $3, $4, $5, $6, 1)
ON CONFLICT (repository_id, number) DO UPDATE SET requests = pull_requests.requests + 1, outsider = excluded.outsider,
    expected_sha = CASE WHEN excluded.expected_sha <> '' AND excluded.pushed_at >= pull_requests.pushed_at
        THEN excluded.expected_sha ELSE pull_requests.expected_sha END,
    pushed_at = CASE WHEN excluded.pushed_at > pull_requests.pushed_at
        THEN excluded.pushed_at ELSE pull_requests.pushed_at END,
    due_at = CASE WHEN pull_requests.due_at BETWEEN 1 AND excluded.due_at
        THEN pull_requests.due_at ELSE excluded.due_at END;

-- name: RequestListing :exec
INSERT INTO pull_requests (repository_id, number, due_at, requests)
SELECT id, 0, $1, 1 FROM repositories WHERE id = $2 AND first_answer_at > 0
ON CONFLICT (repository_id, number) DO UPDATE SET requests = pull_requests.requests + 1, due_at = excluded.due_at;

-- name: DueListings :many
SELECT pull_requests.* FROM pull_requests JOIN repositories ON repositories.id = repository_id
WHERE installation_id = $1 AND number = 0 AND failures = 0 AND due_at > 0 AND due_at <= $2
ORDER BY due_at LIMIT $3;

-- name: OpenPullNumbers :many
-- Those that were open at their last check, and have none coming.
SELECT number FROM pull_requests WHERE repository_id = $1 AND head_sha <> '' AND due_at = 0;

-- name: NoteAnswer :exec
UPDATE repositories SET first_answer_at = CASE WHEN first_answer_at = 0 THEN $1 ELSE first_answer_at END, guard_lapsed = $2
WHERE id = $3;

-- name: AddEarlyPull :exec
INSERT INTO pull_requests (repository_id, number, head_sha) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: SetEarlyPullsKnown :exec
UPDATE repositories SET early_pulls_known = TRUE WHERE id = $1;

-- name: RecheckRepository :exec
-- A failure that may be stale does not wait for its author's ration.
UPDATE pull_requests SET due_at = $1, requests = requests + 1, outsider = CASE WHEN caught THEN '' ELSE outsider END
WHERE repository_id = $2 AND (verdict <> '' OR due_at > 0);

-- name: RecheckCommit :execrows
UPDATE pull_requests SET due_at = $1, requests = requests + 1, shown = '' WHERE repository_id = $2 AND head_sha = $3;

-- name: NextCheck :one
-- Of those that are due, the team's come before outsiders' and before listings. Failing any, it is the next to fall due.
SELECT pull_requests.* FROM pull_requests JOIN repositories ON repositories.id = repository_id
WHERE installation_id = $1 AND due_at > 0
ORDER BY CASE WHEN due_at > $2 THEN 2 WHEN outsider <> '' OR number = 0 THEN 1 ELSE 0 END, due_at, number
LIMIT 1;

-- name: ScheduleCheck :exec
-- It does nothing if there has been a new reason to check meanwhile.
UPDATE pull_requests SET due_at = $1, failures = $2, expected_sha = $3
WHERE repository_id = $4 AND number = $5 AND requests = $6;

-- name: SaveVerdict :exec
UPDATE pull_requests SET head_sha = $1, verdict = $2, checked = $3, caught = $4, moved = $5
WHERE repository_id = $6 AND number = $7;

-- name: SetShown :exec
UPDATE pull_requests SET shown = $1 WHERE repository_id = $2 AND head_sha = $3;

-- name: SetMoveAsked :exec
UPDATE pull_requests SET move_asked = $1 WHERE repository_id = $2 AND number = $3;

-- name: AcceptPullRequest :exec
UPDATE pull_requests SET accepted_base = $1, accepted_by = $2, accepted_faults = $3 WHERE repository_id = $4 AND number = $5;

-- name: SetOverridden :exec
UPDATE pull_requests SET overridden = $1, overridden_at = $2 WHERE repository_id = $3 AND number = $4;

-- name: CountOverridden :one
SELECT count(*) FROM pull_requests WHERE repository_id = $1 AND overridden = $2 AND overridden_at > $3;

-- name: GuardCounts :many
SELECT repository_id,
    count(*) FILTER (WHERE checked) AS checked,
    count(*) FILTER (WHERE caught) AS caught,
    count(*) FILTER (WHERE moved) AS moved,
    count(*) FILTER (WHERE accepted_by <> '') AS accepted
FROM pull_requests WHERE number > 0 GROUP BY repository_id;

-- name: ForgetShown :exec
UPDATE pull_requests SET shown = '' WHERE repository_id = $1 AND number = $2;
