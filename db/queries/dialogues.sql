-- name: Dialogue :one
SELECT * FROM dialogues WHERE repository_id = $1;

-- name: SaveDialogue :execrows
INSERT INTO dialogues (repository_id, version, state, issue) VALUES ($1, $2, $3, $4)
ON CONFLICT (repository_id) DO UPDATE
SET version = excluded.version, state = excluded.state, issue = excluded.issue
WHERE dialogues.version = excluded.version - 1;

-- name: ServedState :one
SELECT state FROM dialogues
JOIN repositories ON repositories.id = repository_id
JOIN installations ON installations.id = installation_id
WHERE repository_id = $1 AND repositories.removed_at = 0 AND NOT suspended;

-- name: AddAnswer :exec
INSERT INTO answers (repository_id, position, answered_by, answered_at, workflow, config, proposed_workflow, proposed_confidence, signals)
VALUES ($1, (SELECT count(*) + 1 FROM answers WHERE repository_id = $1), $2, $3, $4, $5, $6, $7, $8);

-- name: AnswerHistory :many
SELECT * FROM answers WHERE repository_id = $1 ORDER BY answered_at, position;

-- name: Verdicts :many
-- Each repository's last answer that judged a proposal.
SELECT full_name, workflow, proposed_workflow, proposed_confidence, signals
FROM answers JOIN repositories ON repositories.id = answers.repository_id
WHERE removed_at = 0 AND position = (
    SELECT judged.position FROM answers judged
    WHERE judged.repository_id = answers.repository_id AND judged.proposed_workflow <> ''
    ORDER BY judged.answered_at DESC, judged.position DESC LIMIT 1)
ORDER BY repositories.id;
