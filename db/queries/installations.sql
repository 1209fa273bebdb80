-- name: Installation :one
SELECT * FROM installations WHERE id = $1;

-- name: InstallationIDs :many
SELECT id FROM installations WHERE removed_at = 0;

-- name: SaveInstallation :one
INSERT INTO installations (id, account, hand_picked, suspended, can_publish, can_check, can_move)
VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (id) DO UPDATE SET account = excluded.account, hand_picked = excluded.hand_picked,
    suspended = excluded.suspended, can_publish = excluded.can_publish,
    can_check = excluded.can_check, can_move = excluded.can_move, removed_at = 0
RETURNING *;

-- name: SuspendInstallation :exec
UPDATE installations SET suspended = TRUE WHERE id = $1;

-- name: MarkInstallationRemoved :exec
UPDATE installations SET removed_at = $1 WHERE id = $2 AND removed_at = 0;

-- name: MarkListed :exec
UPDATE installations SET listed_at = $1 WHERE id = $2;

-- name: RequestRecheck :exec
UPDATE installations SET recheck_at = $1 WHERE id = $2 AND recheck_at < $1;

-- name: EraseInstallations :exec
DELETE FROM installations WHERE installations.removed_at BETWEEN 1 AND $1
AND NOT EXISTS (SELECT 1 FROM repositories WHERE installation_id = installations.id);
