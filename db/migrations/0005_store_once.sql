-- +goose Up

-- The answer that stands is in the dialogue's state, and every answer before it is in answers.
ALTER TABLE dialogues DROP COLUMN config;

ALTER TABLE installations DROP COLUMN survey_job_id;

-- One table holds all that outsiders cost in the last hour. Each row is one unit of an allowance.
ALTER TABLE outsiders ADD COLUMN allowance TEXT NOT NULL DEFAULT 'colleagues'; -- or strangers, or checks
UPDATE outsiders SET allowance = 'strangers' WHERE stranger;
ALTER TABLE outsiders DROP COLUMN stranger;
INSERT INTO outsiders (installation_id, repository_id, login, checked_at, allowance)
SELECT installation_id, 0, login, checked_at, 'checks' FROM outsider_checks;
DROP TABLE outsider_checks;
