-- Gives the authors a column, which version 1 kept among the unknown keys, and makes room for more
-- leaves in the mask of supplied ones.

ALTER TABLE metacan_store.works ADD authors jsonb;

-- Bit 30 of the mask stands for the unknown keys, and bit 31 for the authors.  Until the mask is
-- widened below, the latter is its sign.
DO $$
DECLARE
    pages CONSTANT bigint := pg_relation_size('metacan_store.works') / current_setting('block_size')::integer;
    pages_at_a_time CONSTANT bigint := greatest(pages / 10 + 1, 1000);
    done bigint := 0;
BEGIN
    WHILE done < pages LOOP
        UPDATE metacan_store.works
        SET authors = nullif(extra -> 'authors', 'null'),
            extra = nullif(extra - 'authors', '{}'),
            supplied = (supplied & ~((extra - 'authors' = '{}')::integer << 30)) | (1 << 31)
        WHERE ctid >= format('(%s,0)', done)::tid
          AND ctid < format('(%s,0)', done + pages_at_a_time)::tid AND extra ? 'authors';
        done := least(done + pages_at_a_time, pages);
        RAISE NOTICE 'moving the authors: %', 100 * done / pages || '% done';
    END LOOP;
    RAISE NOTICE 'rewriting the table of works, and its indexes';
END
$$;

-- No view may use a column while its type changes.  The code gives work_json() its body again; to
-- drop it would lose the users' views on it.
CREATE OR REPLACE FUNCTION metacan.work_json(work_id text, model_version text DEFAULT NULL) RETURNS jsonb
    LANGUAGE sql AS 'SELECT NULL::jsonb';
DROP VIEW IF EXISTS metacan_store.work_rows;
SELECT metacan_internal.retire('by_work', 'merge_records');

ALTER TABLE metacan_store.works ALTER supplied TYPE bigint USING supplied::bigint & x'ffffffff'::bigint;
