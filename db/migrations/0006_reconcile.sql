-- +goose Up

-- The guard leaves alone the pull requests that were open before the first answer.
ALTER TABLE repositories ADD COLUMN first_answer_at BIGINT NOT NULL DEFAULT 0;
-- Those have been listed, and each has a row with its head and no verdict.
ALTER TABLE repositories ADD COLUMN early_pulls_known BOOLEAN NOT NULL DEFAULT FALSE;
-- The guard was on when the answer ended, so the check may still be required.
ALTER TABLE repositories ADD COLUMN guard_lapsed BOOLEAN NOT NULL DEFAULT FALSE;

UPDATE repositories SET guard_lapsed = TRUE
WHERE confirmed_workflow = '' AND id IN (SELECT repository_id FROM pull_requests WHERE checked);
UPDATE repositories SET first_answer_at = coalesce(
    (SELECT min(answered_at) FROM answers WHERE repository_id = repositories.id AND answered_at > 0), detected_at)
WHERE confirmed_workflow <> '' OR guard_lapsed;

-- From here on, the row with the number 0 stands for listing the repository's open pull requests.

-- The head that a delivery or a listing last named, until it has been checked, and when a delivery says it was pushed.
ALTER TABLE pull_requests ADD COLUMN expected_sha TEXT NOT NULL DEFAULT '';
ALTER TABLE pull_requests ADD COLUMN pushed_at BIGINT NOT NULL DEFAULT 0;
-- Digests of the faults that were accepted. An older acceptance has none, and covers any on its base.
ALTER TABLE pull_requests ADD COLUMN accepted_faults TEXT NOT NULL DEFAULT '';
