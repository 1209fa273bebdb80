BEGIN TRANSACTION;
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
INSERT INTO "answers" VALUES(1001,1,'maintainer',1799094692000,'gitflow','{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:32Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}}','gitflow',0.96,'{"any_pull_requests":1,"any_squash_merges":1,"branch_per_version":0,"deployment_branch":0,"develop_branch":1,"direct_pushes":0,"feature_flags":0,"hotfix_prefix":1,"long_topics":0,"maintained_versions":0,"mostly_direct_commits":0,"no_develop_branch":0,"production_branch":1,"pull_requests":0,"rebased_commits":0,"release_prefix":1,"reviewed_elsewhere":0,"single_branch":0,"staging_branches":0,"tagged_production":0.97,"topics_under_a_day":0,"topics_under_a_week":1,"travelling_fixes":0,"v_tags":1}');
INSERT INTO "answers" VALUES(1001,2,'maintainer',1799094696000,'gitflow','{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"corrected":["merge_method"],"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:36Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}}','',0.0,'{}');
INSERT INTO "answers" VALUES(1001,3,'maintainer',1799094700000,'gitflow','{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"hybrid","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","sign_off":true,"tag_pattern":"vX.Y.Z"},"corrected":["merge_method","sign_off"],"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:40Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}}','',0.0,'{}');
CREATE TABLE checkpoints (
    name       TEXT PRIMARY KEY,
    reached_at BIGINT NOT NULL
);
INSERT INTO "checkpoints" VALUES('deliveries',0);
CREATE TABLE dialogues (
    repository_id BIGINT PRIMARY KEY REFERENCES repositories (id) ON DELETE CASCADE,
    version       BIGINT NOT NULL, -- rises with each save, so that a stale writer fails
    state         TEXT NOT NULL,   -- JSON: the dialogue
    issue         TEXT NOT NULL,   -- JSON: what was done and is still to do on GitHub
    config        TEXT NOT NULL    -- JSON: the confirmed answer, or ''
);
INSERT INTO "dialogues" VALUES(1001,16,'{"format":2,"config":{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"hybrid","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","sign_off":true,"tag_pattern":"vX.Y.Z"},"corrected":["merge_method","sign_off"],"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:40Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}},"screens":[{"turn":1,"step":"proposal","proposal":1,"seal":"a01ffb2040eef6a7"},{"turn":2,"step":"done","subject":"07428a0b050bb52e@1799094692","click":{"place":1,"tops":[12,6]},"seal":"e0e83a470e163e3c"},{"turn":3,"step":"done","subject":"07428a0b050bb52e@1799094696","click":{"place":1,"tops":[12,6]},"seal":"65059ed682c49364"},{"turn":4,"step":"done","subject":"8d1fd62575b6770b@1799094700","click":{"place":1,"tops":[12,6]},"seal":"f277ce477031bf6f"}],"moved":{"at":"2027-01-04T20:31:32Z","turn":1},"proposals":[{"number":1,"at":"2027-01-04T20:31:28Z","result":{"workflow":"gitflow","confidence":0.96,"candidates":[{"workflow":"gitflow","confidence":0.96},{"workflow":"gitlab-flow","confidence":0.01},{"workflow":"github-flow","confidence":0.01},{"workflow":"release-branches","confidence":0.01},{"workflow":"trunk-based","confidence":0.01}],"evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"doubts":[],"warnings":[],"migration":null,"live_branches":["develop","main","hotfix/1.6.1","release/1.6.0"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"promotion_method":{"count":9,"total":9,"of":"promotions"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}],"readings":{"gitflow":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"promotion_method":{"count":9,"total":9,"of":"promotions"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"github-flow":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"feature/*, fix/*","to":"main","label":""}]},"gitlab-flow":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","environments":["main"],"promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"promotion_method":{"count":9,"total":9,"of":"promotions"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"release-branches":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"feature/*, fix/*","to":"main","label":""}]},"trunk-based":{"conventions":{"work_branch":"main","default_branch":"main","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"tag_pattern":{"count":9,"total":9,"of":"releases"}},"flow":[{"from":"direct commits","to":"main","label":""}]}},"fresh":false,"fork":false,"imported":false,"monorepo":false,"complex":false,"partial":false,"habits":{"people":4,"days_between_releases":17,"tests":true,"maintained_versions":1},"pack":"default","signals":{"any_pull_requests":1,"any_squash_merges":1,"branch_per_version":0,"deployment_branch":0,"develop_branch":1,"direct_pushes":0,"feature_flags":0,"hotfix_prefix":1,"long_topics":0,"maintained_versions":0,"mostly_direct_commits":0,"no_develop_branch":0,"production_branch":1,"pull_requests":0,"rebased_commits":0,"release_prefix":1,"reviewed_elsewhere":0,"single_branch":0,"staging_branches":0,"tagged_production":0.97,"topics_under_a_day":0,"topics_under_a_week":1,"travelling_fixes":0,"v_tags":1}}}],"answer":{"config":{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:32Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}},"reading":{"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"support":{"branch_prefixes":{"count":40,"total":40,"of":"branches"},"commit_style":{"count":40,"total":40,"of":"changes"},"hotfix_base":{"count":3,"total":3,"of":"hotfixes"},"merge_method":{"count":40,"total":40,"of":"pull requests"},"promotion_method":{"count":9,"total":9,"of":"promotions"},"tag_pattern":{"count":9,"total":9,"of":"releases"},"work_branch":{"count":46,"total":46,"of":"changes"}},"flow":[{"from":"feature/*, fix/*","to":"develop","label":"46 pull requests"},{"from":"develop","to":"main","label":"6 merges"},{"from":"hotfix branches","to":"main","label":"3 merges"}]},"moment":{"at":"2027-01-04T20:31:32Z","turn":1},"source":"ecacf883889885e3"},"corrections":[{"key":"merge_method","values":["squash"],"by":"maintainer","at":"2027-01-04T20:31:36Z"},{"key":"sign_off","values":["yes"],"by":"maintainer","at":"2027-01-04T20:31:40Z"}],"earlier":[{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:32Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}},{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"auto-detected","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","tag_pattern":"vX.Y.Z"},"corrected":["merge_method"],"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:36Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}}],"baseline":1,"given":["07428a0b050bb52e@1799094692","07428a0b050bb52e@1799094696","8d1fd62575b6770b@1799094700"],"seen":["3e54a53ba991e180","37f2a196acef5d9b","6f8e8f87c33cf7b7"]}','{"default_branch":"main","number":1,"title":"Workflow confirmed: GitFlow","shown":{"title":"Workflow confirmed: GitFlow","body":"f9115c3822339e40bd1eefaffb00b7b0"},"updated_at":"2027-01-04T20:31:40Z","handover":{"answer":"2a6c762cc0acf2da","branches":[{"name":"develop","required":true,"file":"missing","block":"missing"},{"name":"main","required":true,"file":"missing","block":"missing"}]}}','{"format_version":2,"type":"git","workflow":"gitflow","details":"","detection_method":"hybrid","confidence_score":0.96,"detection_evidence":["All of the last 46 changes landed on `develop`, and `main` receives the work from `develop` (6 recent merges)","All of the last 5 releases are tagged on `main`"],"conventions":{"work_branch":"develop","default_branch":"main","production_branch":"main","hotfix_base":"main","hotfix_name":"hotfix/*","promotion_method":"merge","branch_prefixes":["feature/","fix/"],"merge_method":"squash","commit_style":"conventional","sign_off":true,"tag_pattern":"vX.Y.Z"},"corrected":["merge_method","sign_off"],"adaptations":{"artifact_format":"branches","terminology":"git","commit_style":"conventional"},"confirmed_by":"maintainer","confirmed_at":"2027-01-04T20:31:40Z","cache":{"detected_at":"2027-01-04T20:31:28Z","valid_until":"2027-01-11T20:31:28Z"}}');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2027-01-04 20:31:26');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2027-01-04 20:31:26');
INSERT INTO "goose_db_version" VALUES(3,2,1,'2027-01-04 20:31:26');
INSERT INTO "goose_db_version" VALUES(4,3,1,'2027-01-04 20:31:27');
INSERT INTO "goose_db_version" VALUES(5,4,1,'2027-01-04 20:31:27');
CREATE TABLE graphql_queries (
    id              TEXT PRIMARY KEY,
    installation_id BIGINT NOT NULL,
    began_at        BIGINT NOT NULL,
    ends_at         BIGINT NOT NULL
);
INSERT INTO "graphql_queries" VALUES('5OBLHWC5JVRXCC7EBJ7WLD65BW',1005,1799094687619,1799094687679);
INSERT INTO "graphql_queries" VALUES('OIEJEONOPLJJERNDFGVGZL63WB',1005,1799094687623,1799094687760);
INSERT INTO "graphql_queries" VALUES('RDW7T3PCJQRPYO563NMRFYO2JP',1005,1799094687625,1799094687739);
INSERT INTO "graphql_queries" VALUES('L3NFNJJ5O7MWCS5XLHQODPADCX',1005,1799094687828,1799094687872);
INSERT INTO "graphql_queries" VALUES('GGIJIMSNAXXSBQKWGWGLCOBI6C',1005,1799094687836,1799094687872);
INSERT INTO "graphql_queries" VALUES('EU5UIFQPLJBXJUHNFTNW4WQFTM',1005,1799094687837,1799094687872);
INSERT INTO "graphql_queries" VALUES('WX5GJFSPYR5SYO6RVETLGVN732',1005,1799094692177,1799094692202);
INSERT INTO "graphql_queries" VALUES('UQ7AIPHV4EUQFVQBTGI6HRKBSG',1005,1799094696413,1799094696433);
INSERT INTO "graphql_queries" VALUES('NMC362HSHJZZSNTOJQHKCJMLGR',1005,1799094700399,1799094700406);
INSERT INTO "graphql_queries" VALUES('YOUPVAYA4OWXSVU4A6QERKUGWH',1005,1799094704442,1799094704447);
INSERT INTO "graphql_queries" VALUES('FLKYUV3LE64B6XHWGPGH4WUAU4',1005,1799094704449,1799094704464);
INSERT INTO "graphql_queries" VALUES('EHMOCGBPKY2PUG7ZHR7VXYSALB',1005,1799094704659,1799094704668);
INSERT INTO "graphql_queries" VALUES('IF2JC3TAIQ3BCLXKSUFW5LNXA5',1005,1799094704671,1799094704680);
INSERT INTO "graphql_queries" VALUES('RCKTX3KKT7B6HJU22X4PB2LF54',1005,1799094705921,1799094705928);
INSERT INTO "graphql_queries" VALUES('NP6IY3G7KXRWQLL47EO37Q5HQ2',1005,1799094705932,1799094705947);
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
, account_default TEXT NOT NULL DEFAULT '', can_check BOOLEAN NOT NULL DEFAULT FALSE, can_move BOOLEAN NOT NULL DEFAULT FALSE);
INSERT INTO "installations" VALUES(1005,'acme',1,0,0,0,1799094687558,1799094687384,7,'',1,0);
CREATE TABLE outsider_checks (
    installation_id BIGINT NOT NULL,
    login           TEXT NOT NULL,
    checked_at      BIGINT NOT NULL
);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704468);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704468);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704468);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704685);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704685);
INSERT INTO "outsider_checks" VALUES(1005,'visitor',1799094704685);
CREATE TABLE outsiders (
    installation_id BIGINT NOT NULL,
    repository_id   BIGINT NOT NULL,
    login           TEXT NOT NULL,    -- '' for a call that listed the repository's writers
    stranger        BOOLEAN NOT NULL, -- has no tie to the repository or its owner
    checked_at      BIGINT NOT NULL
);
INSERT INTO "outsiders" VALUES(1005,1001,'stranger',1,1799094701472);
CREATE TABLE pauses (
    installation_id BIGINT PRIMARY KEY,
    began_at        BIGINT NOT NULL,
    ends_at         BIGINT NOT NULL
);
INSERT INTO "pauses" VALUES(1005,0,0);
CREATE TABLE pull_requests (
    repository_id BIGINT NOT NULL REFERENCES repositories (id) ON DELETE CASCADE,
    number        BIGINT NOT NULL,

    -- The next check.
    due_at        BIGINT NOT NULL DEFAULT 0,
    requests      BIGINT NOT NULL DEFAULT 0, -- rises with each reason to check, so that one during a check is not lost
    failures      BIGINT NOT NULL DEFAULT 0, -- in a row
    outsider      TEXT NOT NULL DEFAULT '',  -- the author, if their checks are rationed

    -- What people asked for with the buttons.
    move_asked    TEXT NOT NULL DEFAULT '',  -- the run's external id
    accepted_base TEXT NOT NULL DEFAULT '',
    accepted_by   TEXT NOT NULL DEFAULT '',

    -- The last check.
    head_sha      TEXT NOT NULL DEFAULT '',  -- '' once closed
    verdict       TEXT NOT NULL DEFAULT '',  -- JSON
    shown         TEXT NOT NULL DEFAULT '',  -- a digest of the run on head_sha, or '' if that is not known

    checked       BOOLEAN NOT NULL DEFAULT FALSE,
    caught        BOOLEAN NOT NULL DEFAULT FALSE,
    moved         BOOLEAN NOT NULL DEFAULT FALSE,
    overridden    TEXT NOT NULL DEFAULT '',  -- the rule that it was accepted or merged against
    overridden_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (repository_id, number)
);
INSERT INTO "pull_requests" VALUES(1001,2,0,2,0,'','','main','maintainer','10ac5ac67a755c186d6b8ea649767606df23fc87','{"conclusion":"success","title":"Accepted as it is","summary":"`maintainer` accepted this pull request into `main` as it is. That holds across later pushes.","author":"visitor","base":"main","right_base":"develop"}','3c374b13b3844f92',1,1,0,'6ff32ee9964bf58c',1799094705708);
INSERT INTO "pull_requests" VALUES(1001,3,0,1,0,'visitor','','','','4dd5bf18a221dfaacb3d395c780b6fe9eb9e6fd7','{"conclusion":"failure","title":"Wrong base: this belongs on develop","summary":"**The base is `main`, but everyday changes go to `develop`.**\n\nRun `gh pr edit 3 --base develop`, or pick `develop` beside the pull request''s title.\n\n**These commits are not signed off: 4dd5bf18a2.**\n\nRun `gh pr checkout 3`, then `git rebase --autostash --signoff 275bd899ac`, then `git push --force-with-lease`.\n\nThe rules are this repository''s own: GitFlow, confirmed by `maintainer` on 2027-01-04. If one is wrong, a maintainer can correct it in a comment, such as `/workflow set work_branch BRANCH`.","author":"visitor","base":"main","right_base":"develop"}','c16b9e07d504ae6d',1,1,0,'',0);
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
, judged_default TEXT NOT NULL DEFAULT '', attention TEXT NOT NULL DEFAULT '', worth BIGINT NOT NULL DEFAULT 0, glanced_at BIGINT NOT NULL DEFAULT 0);
INSERT INTO "repositories" VALUES(1001,1005,'acme/widgets',1799076687000,'',1,0,1799094688028,1799076687000,1800269390018,1799076687000,1799094701420,1799094688066,0,'confirmed',1,0,'gitflow',0.96,'gitflow','','','{"score":55,"several_branches":true,"reasons":[{"kind":"wrong-start","sentence":"Coding agents start from the default branch, `main`, but everyday changes go to `develop` (46 of 46 changes)."}],"pulls_checked":58,"bases":["develop","main"]}',55,0);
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
INSERT INTO "river_job" VALUES(1,X'CC0DB761667465725F737461727401',1,'2027-01-04 20:31:27.098',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.097',NULL,'2027-01-04 20:31:27.115','redeliver',120,X'0C',1,'background','completed','2027-01-04 20:31:27.097',X'0B',X'070A68C695A481481A229CEF0DB370978603FF3A6FD27571464B324A96A2ED89',241);
INSERT INTO "river_job" VALUES(2,X'CC0DB761667465725F737461727401',1,'2027-01-04 20:31:27.325',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.100',NULL,'2027-01-04 20:31:27.397','reconcile',120,X'0C',1,'background','completed','2027-01-04 20:31:27.100',X'0B',X'A3F57BF91E98592F6EE22A958E25D9FB32D82A7FE5CB3416E6F392E9F0926B0F',241);
INSERT INTO "river_job" VALUES(3,X'0C',1,'2027-01-04 20:31:27.325',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.101',NULL,'2027-01-04 20:31:27.349','prune',120,X'0C',1,'background','completed','2027-01-04 20:31:27.101',X'0B',X'355E1BF6ACEAA68BA8264F0E0A4DDBA472BE0DDB99326AE45457FC78B74662DB',241);
INSERT INTO "river_job" VALUES(4,X'CC4E8764656C6976657279C72433386666666636382D303030302D313166312D383030302D303030303030303030336565C70F696E7374616C6C6174696F6E5F69644331303035777265636865636B01',1,'2027-01-04 20:31:27.300',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.143',NULL,'2027-01-04 20:31:27.464','listing',120,X'0C',1,'people','completed','2027-01-04 20:31:27.143',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(5,X'CC1FC70F696E7374616C6C6174696F6E5F69644331303035777265636865636B01',1,'2027-01-04 20:31:27.539',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.384',NULL,'2027-01-04 20:31:27.626','listing',120,X'0C',2,'background','completed','2027-01-04 20:31:27.384',X'0B',X'7EF4937DC5DBC5B4AC79973439048D40719F894D5A17C7457059D4178B632E5B',241);
INSERT INTO "river_job" VALUES(6,X'CC16C70F696E7374616C6C6174696F6E5F69644331303035',1,'2027-01-04 20:31:27.539',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.450',NULL,'2027-01-04 20:31:28.093','survey',120,X'0C',2,'background','completed','2027-01-04 20:31:27.450',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(7,X'CC16C70F696E7374616C6C6174696F6E5F69644331303035',1,'2027-01-04 20:31:28.187',X'CB54C71A355441334E494E35524757415A55465650344244423554414141C71A355441334E494E35524757415A55465650344244423554414141C71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:27.607',NULL,'2027-01-04 20:31:28.190','survey',120,X'AC7A736E6F6F7A65731332',2,'background','completed','2027-01-04 20:31:28.077',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(8,X'CCA78764656C6976657279C72461636663353732642D303030302D313166312D383030302D303030303030303030336632C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F696443313030315769737375651331676F70656E6564016773656E646572CC1C576C6F67696EC70F6272616E6368776973655B626F745D37626F7401276174C714323032372D30312D30345432303A33313A32385A',1,'2027-01-04 20:31:28.178',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:28.082',NULL,'2027-01-04 20:31:28.184','visit',120,X'0C',1,'people','completed','2027-01-04 20:31:28.082',X'0B',X'F51B5B542DECC82CA77FBA2AED6E590C3590F805349867A7CD1C9B8872890994',245);
INSERT INTO "river_job" VALUES(9,X'DC01048764656C6976657279C72435376563333531302D303030302D313166312D383030302D303030303030303030336634C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F6964433130303157697373756513316773656E646572CC11576C6F67696EA76D61696E7461696E6572276174C714323032372D30312D30345432303A33313A33325A4765646974CC69676265666F7265CC246773637265656EC71B312E70726F706F73616C2E61303166666232303430656566366137576166746572CC346773637265656EC71B312E70726F706F73616C2E61303166666232303430656566366137677469636B65648B77636F6E6669726D',1,'2027-01-04 20:31:32.152',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:32.099',NULL,'2027-01-04 20:31:32.270','visit',120,X'0C',1,'people','completed','2027-01-04 20:31:32.099',X'0B',X'14F87B69ED6C759BDB592D26987B3E30DB0F7E1A34C9CE44A915DF094758B71E',245);
INSERT INTO "river_job" VALUES(10,X'CCDE8764656C6976657279C72431336230616330622D303030302D313166312D383030302D303030303030303030336662C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F696443313030316773656E646572CC11576C6F67696EA76D61696E7461696E6572276174C714323032372D30312D30345432303A33313A33365A77636F6D6D656E74CC48276964433130313887636F6D6D616E6473CB29CC27477665726237736574376B6579C70C6D657267655F6D6574686F64477465787467737175617368A76173736F63696174656401',1,'2027-01-04 20:31:36.372',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:36.260',NULL,'2027-01-04 20:31:37.482','visit',120,X'0C',1,'people','completed','2027-01-04 20:31:36.260',X'0B',X'C9A47A5D39DAF524F6C6BFE19A4710CFD3B8D24404839D839C4F62268AF2DEE0',245);
INSERT INTO "river_job" VALUES(11,X'CCD78764656C6976657279C72437623335613939392D303030302D313166312D383030302D303030303030303030343031C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F696443313030316773656E646572CC11576C6F67696EA76D61696E7461696E6572276174C714323032372D30312D30345432303A33313A34305A77636F6D6D656E74CC41276964433130323487636F6D6D616E6473CB22CC20477665726237736574376B6579877369676E5F6F666647746578744774727565A76173736F63696174656401',1,'2027-01-04 20:31:40.388',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:40.262',NULL,'2027-01-04 20:31:41.423','visit',120,X'0C',1,'people','completed','2027-01-04 20:31:40.262',X'0B',X'2F2D143C88525A4C5FE2BEC430AAB46E46359F1E21372F81FB8E5CAE4FB04064',245);
INSERT INTO "river_job" VALUES(12,X'CCB78764656C6976657279C72462653366383537352D303030302D313166312D383030302D303030303030303030343034C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F696443313030316773656E646572CC0F576C6F67696E87737472616E676572276174C714323032372D30312D30345432303A33313A34305A77636F6D6D656E74CC23276964433130323787636F6D6D616E6473CB10CC0E4776657262877265646574656374',1,'2027-01-04 20:31:41.462',X'CB54C71A355441334E494E35524757415A55465650344244423554414141C71A355441334E494E35524757415A55465650344244423554414141C71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:40.265',NULL,'2027-01-04 20:31:41.474','visit',120,X'AC7A736E6F6F7A65731332',1,'people','completed','2027-01-04 20:31:41.374',X'0B',X'5636ABBDDCA72E2805B46F0644D66B37E7C5B77EA6EDF04D4E73F1C94D88F175',245);
INSERT INTO "river_job" VALUES(13,X'CC16C70F696E7374616C6C6174696F6E5F69644331303035',1,'2027-01-04 20:31:44.436',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:44.273',NULL,'2027-01-04 20:31:44.509','checks',120,X'0C',1,'checks','completed','2027-01-04 20:31:44.273',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(14,X'CC16C70F696E7374616C6C6174696F6E5F69644331303035',1,'2027-01-04 20:31:44.651',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:44.509',NULL,'2027-01-04 20:31:45.495','checks',120,X'0C',1,'checks','completed','2027-01-04 20:31:44.509',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(15,X'CCC08764656C6976657279C72462663236616239352D303030302D313166312D383030302D303030303030303030343137C70D7265706F7369746F72795F69644331303031676E756D626572133267636F6D6D6974C7283130616335616336376137353563313836643662386561363439373637363036646632336663383767627574746F6E676163636570746772756E5F6964C712323A336139613165336231313265306631316773656E646572CC11576C6F67696EA76D61696E7461696E6572',1,'2027-01-04 20:31:45.699',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:45.502',NULL,'2027-01-04 20:31:45.716','button',120,X'0C',1,'checks','completed','2027-01-04 20:31:45.502',X'0B',X'5924A4D085F2B54F73FDB267B834D0DD9C9047750990A8820ED2E9D432683BF3',245);
INSERT INTO "river_job" VALUES(16,X'CC16C70F696E7374616C6C6174696F6E5F69644331303035',1,'2027-01-04 20:31:45.915',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:45.714',NULL,'2027-01-04 20:31:46.493','checks',120,X'0C',1,'checks','completed','2027-01-04 20:31:45.714',X'0B',NULL,NULL);
INSERT INTO "river_job" VALUES(17,X'CCDE8764656C6976657279C72439336363333935632D303030302D313166312D383030302D303030303030303030343164C70F696E7374616C6C6174696F6E5F69644331303035C70D7265706F7369746F72795F696443313030316773656E646572CC11576C6F67696EA76D61696E7461696E6572276174C714323032372D30312D30345432303A33313A35305A77636F6D6D656E74CC48276964433130353287636F6D6D616E6473CB29CC27477665726237736574376B6579C70C6D657267655F6D6574686F64477465787467726562617365A76173736F63696174656401',1,'2027-01-04 20:31:50.686',X'CB1CC71A355441334E494E35524757415A55465650344244423554414141','2027-01-04 20:31:50.495',NULL,NULL,'visit',120,X'0C',1,'people','running','2027-01-04 20:31:50.495',X'0B',X'047C1E656B3F71AEE2C67C09D2462FD7FDF7AB0F180B2FACB4874F3506E29FDF',245);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
INSERT INTO "river_leader" VALUES('2027-01-04 20:31:27.090','2027-01-04 20:32:02.104','5TA3NIN5RGWAZUFVP4BDB5TAAA','default');
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO "river_migration" VALUES('main',1,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',2,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',3,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',4,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',5,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',6,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',7,'2027-01-04 20:31:27');
INSERT INTO "river_migration" VALUES('main',8,'2027-01-04 20:31:27');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO "river_notification" VALUES(1,'2027-01-04 20:31:27.097','{"queue": "background"}','river_insert');
INSERT INTO "river_notification" VALUES(2,'2027-01-04 20:31:27.143','{"queue": "people"}','river_insert');
INSERT INTO "river_notification" VALUES(3,'2027-01-04 20:31:27.384','{"queue": "background"}','river_insert');
INSERT INTO "river_notification" VALUES(4,'2027-01-04 20:31:27.450','{"queue": "background"}','river_insert');
INSERT INTO "river_notification" VALUES(5,'2027-01-04 20:31:27.607','{"queue": "background"}','river_insert');
INSERT INTO "river_notification" VALUES(6,'2027-01-04 20:31:28.082','{"queue": "people"}','river_insert');
INSERT INTO "river_notification" VALUES(7,'2027-01-04 20:31:32.100','{"queue": "people"}','river_insert');
INSERT INTO "river_notification" VALUES(8,'2027-01-04 20:31:36.260','{"queue": "people"}','river_insert');
INSERT INTO "river_notification" VALUES(9,'2027-01-04 20:31:40.262','{"queue": "people"}','river_insert');
INSERT INTO "river_notification" VALUES(10,'2027-01-04 20:31:44.273','{"queue": "checks"}','river_insert');
INSERT INTO "river_notification" VALUES(11,'2027-01-04 20:31:44.509','{"queue": "checks"}','river_insert');
INSERT INTO "river_notification" VALUES(12,'2027-01-04 20:31:45.502','{"queue": "checks"}','river_insert');
INSERT INTO "river_notification" VALUES(13,'2027-01-04 20:31:45.714','{"queue": "checks"}','river_insert');
INSERT INTO "river_notification" VALUES(14,'2027-01-04 20:31:50.495','{"queue": "people"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "river_queue" VALUES('people','2027-01-04 20:31:27.083',X'0C',NULL,'2027-01-04 20:31:27.083');
INSERT INTO "river_queue" VALUES('checks','2027-01-04 20:31:27.090',X'0C',NULL,'2027-01-04 20:31:27.090');
INSERT INTO "river_queue" VALUES('background','2027-01-04 20:31:27.091',X'0C',NULL,'2027-01-04 20:31:27.091');
CREATE TABLE writers (
    repository_id BIGINT NOT NULL REFERENCES repositories (id) ON DELETE CASCADE,
    login         TEXT NOT NULL,
    PRIMARY KEY (login, repository_id)
);
INSERT INTO "writers" VALUES(1001,'maintainer');
CREATE TABLE writes (
    installation_id BIGINT NOT NULL,
    sent_at         BIGINT NOT NULL
, content BOOLEAN NOT NULL DEFAULT TRUE);
INSERT INTO "writes" VALUES(1005,1799094688074,1);
INSERT INTO "writes" VALUES(1005,1799094692251,1);
INSERT INTO "writes" VALUES(1005,1799094696476,1);
INSERT INTO "writes" VALUES(1005,1799094697476,1);
INSERT INTO "writes" VALUES(1005,1799094700419,1);
INSERT INTO "writes" VALUES(1005,1799094701419,1);
INSERT INTO "writes" VALUES(1005,1799094704485,0);
INSERT INTO "writes" VALUES(1005,1799094705486,0);
INSERT INTO "writes" VALUES(1005,1799094706487,0);
CREATE INDEX repositories_by_admission ON repositories (installation_id, admitted_at);
CREATE INDEX writes_by_time ON writes (installation_id, sent_at);
CREATE INDEX graphql_queries_by_time ON graphql_queries (installation_id, ends_at);
CREATE INDEX outsiders_by_time ON outsiders (installation_id, checked_at);
CREATE INDEX repositories_by_worth ON repositories (installation_id, worth, pushed_at, id);
CREATE INDEX pull_requests_by_head ON pull_requests (repository_id, head_sha);
CREATE INDEX pull_requests_due ON pull_requests (due_at) WHERE due_at > 0;
CREATE INDEX outsider_checks_by_time ON outsider_checks (installation_id, checked_at);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',5);
INSERT INTO "sqlite_sequence" VALUES('river_job',17);
INSERT INTO "sqlite_sequence" VALUES('river_notification',14);
COMMIT;
