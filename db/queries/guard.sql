-- name: PullRequest :one
SELECT * FROM pull_requests WHERE repository_id = $1 AND number = $2;

-- name: PullRequestsAt :many
SELECT * FROM pull_requests WHERE repository_id = $1 AND head_sha = $2 ORDER BY number;

-- name: RequestCheck :exec
-- One that is waiting keeps its place in line, and one that was put off comes forward.
INSERT INTO pull_requests (repository_id, number, due_at, outsider, requests) VALUES ($1, $2, $3, $4, 1)
ON CONFLICT (repository_id, number) DO UPDATE SET requests = pull_requests.requests + 1, outsider = excluded.outsider,
    due_at = CASE WHEN pull_requests.due_at BETWEEN 1 AND excluded.due_at
        THEN pull_requests.due_at ELSE excluded.due_at END;

-- name: RecheckRepository :execrows
-- A failure that may be stale does not wait for its author's ration.
UPDATE pull_requests SET due_at = $1, requests = requests + 1, outsider = CASE WHEN caught THEN '' ELSE outsider END
WHERE repository_id = $2 AND (head_sha <> '' OR due_at > 0);

-- name: RecheckCommit :exec
UPDATE pull_requests SET due_at = $1, requests = requests + 1, shown = '' WHERE repository_id = $2 AND head_sha = $3;

-- name: NextCheck :one
-- Of those that are due, the team's come before outsiders'. Failing any, it is the next to fall due.
SELECT pull_requests.* FROM pull_requests JOIN repositories ON repositories.id = repository_id
WHERE installation_id = $1 AND due_at > 0
ORDER BY CASE WHEN due_at > $2 THEN 2 WHEN outsider <> '' THEN 1 ELSE 0 END, due_at, number
LIMIT 1;

-- name: ScheduleCheck :exec
-- It does nothing if there has been a new reason to check meanwhile.
UPDATE pull_requests SET due_at = $1, failures = $2 WHERE repository_id = $3 AND number = $4 AND requests = $5;

-- name: SaveVerdict :exec
UPDATE pull_requests SET head_sha = $1, verdict = $2, checked = $3, caught = $4, moved = $5
WHERE repository_id = $6 AND number = $7;

-- name: SetShown :exec
UPDATE pull_requests SET shown = $1 WHERE repository_id = $2 AND head_sha = $3;

-- name: SetMoveAsked :exec
UPDATE pull_requests SET move_asked = $1 WHERE repository_id = $2 AND number = $3;

-- name: AcceptPullRequest :exec
UPDATE pull_requests SET accepted_base = $1, accepted_by = $2 WHERE repository_id = $3 AND number = $4;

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
FROM pull_requests GROUP BY repository_id;

-- name: ForgetShown :exec
UPDATE pull_requests SET shown = '' WHERE repository_id = $1 AND number = $2;
