-- A load that fails rolls back, and one that is killed can write nothing more.  So each load first
-- commits a row here, and deletes it in the transaction that commits its works.
CREATE TABLE metacan_store.unfinished_loads (
    attempt uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    started_at timestamptz NOT NULL DEFAULT now(),
    loaded_by text NOT NULL DEFAULT current_user,
    backend_pid integer NOT NULL DEFAULT pg_backend_pid(),
    sources text NOT NULL,
    error text
);
