-- name: RepositoriesOfWriter :many
SELECT id FROM writers JOIN repositories ON repositories.id = repository_id WHERE login = $1 AND installation_id = $2;

-- name: AddWriter :exec
INSERT INTO writers (repository_id, login) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: RemoveWriter :exec
DELETE FROM writers WHERE repository_id = $1 AND login = $2;

-- name: OutsidersSince :many
SELECT * FROM outsiders WHERE installation_id = $1 AND checked_at > $2 ORDER BY checked_at DESC;

-- name: AddOutsider :exec
INSERT INTO outsiders (installation_id, repository_id, login, allowance, checked_at) VALUES ($1, $2, $3, $4, $5);

-- name: PruneOutsiders :exec
DELETE FROM outsiders WHERE checked_at < $1;
