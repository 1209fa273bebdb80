-- +goose Up
-- Written in the SQL that SQLite and PostgreSQL share.
-- Columns named *_at hold Unix milliseconds; 0 means never.

CREATE TABLE installations (
    id             BIGINT PRIMARY KEY,
    account        TEXT NOT NULL,
    hand_picked    BOOLEAN NOT NULL,          -- false for "all repositories"
    suspended      BOOLEAN NOT NULL,
    can_publish    BOOLEAN NOT NULL,          -- may open pull requests
    removed_at     BIGINT NOT NULL DEFAULT 0,
    listed_at      BIGINT NOT NULL DEFAULT 0, -- when the last complete listing began
    recheck_at     BIGINT NOT NULL DEFAULT 0, -- open issues last seen before this are looked at again
    survey_job_id  BIGINT NOT NULL DEFAULT 0  -- the newest survey; older ones stand down
);

CREATE TABLE repositories (
    id                  BIGINT PRIMARY KEY,
    installation_id     BIGINT NOT NULL REFERENCES installations (id),

    -- What GitHub says, and what the rollout policy makes of it.
    full_name           TEXT NOT NULL,
    pushed_at           BIGINT NOT NULL,
    skip_reason         TEXT NOT NULL,             -- why it gets no unprompted issue
    watched             BOOLEAN NOT NULL,          -- read without being asked
    removed_at          BIGINT NOT NULL DEFAULT 0,

    -- Scheduling.
    detected_at         BIGINT NOT NULL DEFAULT 0,
    detected_push_at    BIGINT NOT NULL DEFAULT 0, -- pushed_at as of that detection
    refresh_at          BIGINT NOT NULL DEFAULT 0,
    file_push_at        BIGINT NOT NULL DEFAULT 0, -- pushed_at as of the last look for vcs-config.yml
    issue_seen_at       BIGINT NOT NULL DEFAULT 0,
    admitted_at         BIGINT NOT NULL DEFAULT 0, -- when it took one of the day's unprompted issues
    set_aside_at        BIGINT NOT NULL DEFAULT 0, -- when a survey last failed on it

    -- A summary of the dialogue, for surveys and reports.
    status              TEXT NOT NULL DEFAULT '',
    issue_number        BIGINT NOT NULL DEFAULT 0,
    issue_open          BOOLEAN NOT NULL DEFAULT FALSE,
    detected_workflow   TEXT NOT NULL DEFAULT '',
    detected_confidence DOUBLE PRECISION NOT NULL DEFAULT 0,
    confirmed_workflow  TEXT NOT NULL DEFAULT '',
    problem             TEXT NOT NULL DEFAULT ''
);
CREATE INDEX repositories_by_activity ON repositories (installation_id, pushed_at, id);
CREATE INDEX repositories_by_admission ON repositories (installation_id, admitted_at);

CREATE TABLE dialogues (
    repository_id BIGINT PRIMARY KEY REFERENCES repositories (id) ON DELETE CASCADE,
    version       BIGINT NOT NULL, -- rises with each save, so that a stale writer fails
    state         TEXT NOT NULL,   -- JSON: the dialogue
    issue         TEXT NOT NULL,   -- JSON: what was done and is still to do on GitHub
    config        TEXT NOT NULL    -- JSON: the confirmed answer, or ''
);

-- Every answer ever given, beside the proposal that it judged.
CREATE TABLE answers (
    repository_id       BIGINT NOT NULL REFERENCES repositories (id) ON DELETE CASCADE,
    position            BIGINT NOT NULL,
    answered_by         TEXT NOT NULL,
    answered_at         BIGINT NOT NULL,
    workflow            TEXT NOT NULL,
    config              TEXT NOT NULL, -- JSON
    proposed_workflow   TEXT NOT NULL, -- '' when it judged none
    proposed_confidence DOUBLE PRECISION NOT NULL,
    signals             TEXT NOT NULL, -- JSON
    PRIMARY KEY (repository_id, position)
);

-- Pacing, shared by all replicas. Installation 0 is the App itself.
CREATE TABLE pauses (
    installation_id BIGINT PRIMARY KEY,
    began_at        BIGINT NOT NULL,
    ends_at         BIGINT NOT NULL
);
CREATE TABLE writes (
    installation_id BIGINT NOT NULL,
    sent_at         BIGINT NOT NULL
);
CREATE INDEX writes_by_time ON writes (installation_id, sent_at);

-- How far periodic work has got.
CREATE TABLE checkpoints (
    name       TEXT PRIMARY KEY,
    reached_at BIGINT NOT NULL
);
