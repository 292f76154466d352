-- Cohorts, and the level that may save them.

ALTER TABLE metacan_store.levels ADD analyst boolean;

-- The id is random, since logical replication would leave a sequence behind.  The release is held by
-- name, since its id may pass to another one once it is dropped.
CREATE TABLE metacan_store.cohorts (
    cohort_id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    cohort text NOT NULL UNIQUE,
    model_version text,
    works bigint NOT NULL DEFAULT 0,
    note text,
    definition text,
    saved_by text NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    fingerprint text,
    source_total bigint,
    permalink text
);

-- The digests are those of the work when it became a member.  A member outlives its work.
CREATE TABLE metacan_store.cohort_members (
    cohort_id uuid,
    work_id text COLLATE "C",
    metadata_digest bytea NOT NULL,
    prediction_digest bytea,
    last_seen_at tid, -- Where its prediction was then.  This is only a hint: see cohort_predictions.
    PRIMARY KEY (cohort_id, work_id)
);

-- The views find a cohort's id as they run, so the planner takes it for an average one.  Beside one
-- cohort of the whole store, it would then read all the members to find those of a small one.
ALTER TABLE metacan_store.cohort_members ALTER cohort_id SET (n_distinct = 1000);
