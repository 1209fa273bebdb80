PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2027-01-02 17:05:03');
INSERT INTO goose_db_version VALUES(2,1,1,'2027-01-02 17:05:03');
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
INSERT INTO installations VALUES(1005,'acme',1,0,0,0,1798909503767,1798909503655,5);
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
INSERT INTO repositories VALUES(1001,1005,'acme/widgets',1798891503000,'',1,0,1798909503975,1798891503000,1799664590018,1798891503000,1798909504425,1798909504062,0,'confirmed',1,0,'gitflow',0.97999999999999998223,'gitflow','');
CREATE TABLE dialogues (
    repository_id BIGINT PRIMARY KEY REFERENCES repositories (id) ON DELETE CASCADE,
    version       BIGINT NOT NULL, -- rises with each save, so that a stale writer fails
    state         TEXT NOT NULL,   -- JSON: the dialogue
    issue         TEXT NOT NULL,   -- JSON: what was done and is still to do on GitHub
    config        TEXT NOT NULL    -- JSON: the confirmed answer, or ''
);
INSERT INTO dialogues VALUES(1001,6,'{"config":{"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.98,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-02T16:05:04Z","cache":{"detected_at":"2027-01-02T17:05:03Z","valid_until":"2027-01-09T17:05:03Z"}},"screens":[{"turn":1,"step":"proposal","proposal":1,"seal":"d2343aa2df6d6dd5"},{"turn":2,"step":"done","subject":"637b0e4855055513@1798905904","seal":"ef26a02e5221fc2e"}],"moved":{"at":"2027-01-02T16:05:04Z","turn":1},"proposals":[{"number":1,"at":"2027-01-02T17:05:03Z","result":{"workflow":"gitflow","confidence":0.98,"candidates":[{"workflow":"gitflow","confidence":0.98},{"workflow":"gitlab-flow","confidence":0.01},{"workflow":"github-flow","confidence":0},{"workflow":"release-branches","confidence":0},{"workflow":"trunk-based","confidence":0}],"evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"doubts":[],"warnings":[],"migration":null,"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}],"readings":{"gitflow":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"github-flow":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"feature/*, fix/*","to":"main","label":""}]},"gitlab-flow":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","environments":["main"],"branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"release-branches":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"feature/*, fix/*","to":"main","label":""}]},"trunk-based":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"direct commits","to":"main","label":""}]}},"fresh":false,"fork":false,"imported":false,"monorepo":false,"complex":false,"partial":false,"habits":{"people":4,"days_between_releases":17,"tests":true,"maintained_versions":1},"pack":"default","signals":{"any_pull_requests":1,"any_squash_merges":1,"branch_per_version":0,"deployment_branch":0,"develop_branch":1,"direct_pushes":0,"feature_flags":0,"hotfix_prefix":1,"long_topics":0,"maintained_versions":0,"mostly_direct_commits":0,"no_develop_branch":0,"production_branch":1,"pull_requests":0,"rebased_commits":0,"release_prefix":1,"reviewed_elsewhere":0,"single_branch":0,"staging_branches":0,"tagged_production":0.97,"topics_under_a_day":0,"topics_under_a_week":1,"v_tags":1}}}],"answer":{"config":{"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.98,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-02T16:05:04Z","cache":{"detected_at":"2027-01-02T17:05:03Z","valid_until":"2027-01-09T17:05:03Z"}},"reading":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"moment":{"at":"2027-01-02T16:05:04Z","turn":1},"source":"aa0f2cb8a1ec8bcd","first":true},"baseline":1,"given":["637b0e4855055513@1798905904"],"seen":["03114bf639fd8373"]}','{"number":1,"title":"Workflow confirmed: GitFlow","updated_at":"2027-01-02T16:05:04Z"}','{"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.98,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-02T16:05:04Z","cache":{"detected_at":"2027-01-02T17:05:03Z","valid_until":"2027-01-09T17:05:03Z"}}');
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
INSERT INTO answers VALUES(1001,1,'maintainer',1798905904000,'gitflow','{"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.98,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-02T16:05:04Z","cache":{"detected_at":"2027-01-02T17:05:03Z","valid_until":"2027-01-09T17:05:03Z"}}','gitflow',0.97999999999999998223,'{"any_pull_requests":1,"any_squash_merges":1,"branch_per_version":0,"deployment_branch":0,"develop_branch":1,"direct_pushes":0,"feature_flags":0,"hotfix_prefix":1,"long_topics":0,"maintained_versions":0,"mostly_direct_commits":0,"no_develop_branch":0,"production_branch":1,"pull_requests":0,"rebased_commits":0,"release_prefix":1,"reviewed_elsewhere":0,"single_branch":0,"staging_branches":0,"tagged_production":0.97,"topics_under_a_day":0,"topics_under_a_week":1,"v_tags":1}');
CREATE TABLE pauses (
    installation_id BIGINT PRIMARY KEY,
    began_at        BIGINT NOT NULL,
    ends_at         BIGINT NOT NULL
);
INSERT INTO pauses VALUES(1005,0,0);
CREATE TABLE writes (
    installation_id BIGINT NOT NULL,
    sent_at         BIGINT NOT NULL
);
INSERT INTO writes VALUES(1005,1798909504072);
INSERT INTO writes VALUES(1005,1798909504416);
CREATE TABLE checkpoints (
    name       TEXT PRIMARY KEY,
    reached_at BIGINT NOT NULL
);
INSERT INTO checkpoints VALUES('deliveries',0);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',2,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',3,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',4,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',5,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',6,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',7,'2027-01-02 17:05:03');
INSERT INTO river_migration VALUES('main',8,'2027-01-02 17:05:03');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO river_notification VALUES(1,'2027-01-02 17:05:03.354','{"queue": "background"}','river_insert');
INSERT INTO river_notification VALUES(2,'2027-01-02 17:05:03.656','{"queue": "people"}','river_insert');
INSERT INTO river_notification VALUES(3,'2027-01-02 17:05:03.775','{"queue": "background"}','river_insert');
INSERT INTO river_notification VALUES(4,'2027-01-02 17:05:04.075','{"queue": "people"}','river_insert');
INSERT INTO river_notification VALUES(5,'2027-01-02 17:05:04.407','{"queue": "people"}','river_insert');
INSERT INTO river_notification VALUES(6,'2027-01-02 17:05:04.656','{"queue": "people"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO river_queue VALUES('people','2027-01-02 17:05:03.344',X'0c',NULL,'2027-01-02 17:05:03.344');
INSERT INTO river_queue VALUES('background','2027-01-02 17:05:03.352',X'0c',NULL,'2027-01-02 17:05:03.352');
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
INSERT INTO river_job VALUES(8,X'ccd28764656c6976657279c72431336230616330622d303030302d313166312d383030302d303030303030303030336662c70f696e7374616c6c6174696f6e5f69644331303035c70d7265706f7369746f72795f696443313030316773656e646572cc11576c6f67696ea76d61696e7461696e6572276174c714323032372d30312d30325431363a30353a30345a77636f6d6d656e74cc3c276964433130313887636f6d6d616e6473cb29cc27477665726237736574376b6579c70c6d657267655f6d6574686f64477465787467726562617365',1,'2027-01-02 17:05:04.838',X'cb1cc71a43594f5a344a563549444248324d4a4a5958484d4e4657535237','2027-01-02 17:05:04.656',NULL,NULL,'visit',1000,X'cc26c71272697665723a756e697175655f6e6f6e6365c71062613961656439626530343066306436',1,'people','available','2027-01-02 17:05:07.191',X'0b',X'0b85419d698b079686d1cbc750f98ea773186e52747fc409b84675a4ac560414',245);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',2);
INSERT INTO sqlite_sequence VALUES('river_job',8);
INSERT INTO sqlite_sequence VALUES('river_notification',6);
CREATE INDEX repositories_by_activity ON repositories (installation_id, pushed_at, id);
CREATE INDEX repositories_by_admission ON repositories (installation_id, admitted_at);
CREATE INDEX writes_by_time ON writes (installation_id, sent_at);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
COMMIT;
