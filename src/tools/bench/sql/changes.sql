-- Rounds of changes to works that lie scattered over the whole store.  No work takes part twice.

-- name: choose_works
CREATE TEMP TABLE chosen AS
SELECT work_id, (row_number() OVER ())::integer - 1 AS place
FROM (SELECT work_id FROM metacan.works ORDER BY hashtext(work_id) LIMIT $works) AS scattered;
CREATE INDEX ON chosen (place);

-- name: change_works
-- A third are copied under a new id, and a third deleted.  The rest take the record of a deleted one, so that
-- their metadata, names and labels all change.
SELECT metacan.ingest(jsonb_agg(metacan.work_json(source) || jsonb_build_object('id', id)))
FROM (SELECT work_id AS source, CASE place % 3 WHEN 0 THEN work_id || '0' ELSE lead(work_id) OVER (ORDER BY place) END AS id,
             place
      FROM chosen WHERE place >= $first AND place < $end) AS pairs
WHERE place % 3 < 2 AND id IS NOT NULL;
SELECT metacan.delete_works(array_agg(work_id)) FROM chosen WHERE place >= $first AND place < $end AND place % 3 = 1;

-- name: wal_position
SELECT pg_current_wal_insert_lsn() - '0/0';

-- name: refresh
CALL metacan.refresh();

-- name: forced_refresh
CALL metacan.refresh(force => true);

-- name: steps
SELECT summary, seconds FROM metacan.refresh_status WHERE summary = 'work_facts' OR summary NOT LIKE '%facts';

-- name: facts_size
SELECT pg_total_relation_size('metacan_store.fact_chunks');
