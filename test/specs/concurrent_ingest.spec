# Writers to the store at the same time: none loses what another wrote.

setup
{
	CALL metacan.setup();

	-- A made-up work on which the teachers' only conflict is over metaresearch.
	CREATE FUNCTION work_of(id text, release text) RETURNS jsonb
	RETURN (SELECT jsonb_build_object('id', id, 'prediction', jsonb_object_agg(attname, CASE
		WHEN attname = 'model_version' THEN to_jsonb(release)
		WHEN attname = 'candidate_categories' THEN '["metaresearch"]'
		WHEN atttypid = 'text[]'::regtype THEN '[]'
		WHEN atttypid = 'boolean'::regtype THEN 'false'
		WHEN atttypid = 'real'::regtype THEN '0.125'
		WHEN atttypid = 'real[]'::regtype THEN to_jsonb(array_fill(0, ARRAY[
			CASE left(attname, 5) WHEN 'domai' THEN 6 WHEN 'study' THEN 12 ELSE 9 END]))
		WHEN attname LIKE 'study%' THEN '"qualitative"'
		ELSE '"methods"' END))
		FROM pg_attribute WHERE attrelid = 'metacan.prediction_record'::regclass);

	-- Records with one key each.  A step cannot hold a brace.
	CREATE FUNCTION patches(key text, value jsonb, VARIADIC ids text[]) RETURNS jsonb
	RETURN (SELECT jsonb_agg(jsonb_build_object('id', id, key, value)) FROM unnest(ids) AS id);

	DO $$ BEGIN PERFORM metacan.ingest(work_of('W1', 'metacan-v3-hybrid-931329e0061c')); END $$;
}

teardown
{
	SET client_min_messages = warning;
	DROP FUNCTION work_of, patches;
	DROP SCHEMA metacan_store, metacan CASCADE;
	CREATE EXTENSION metacan;
}

session a
setup			{ SET client_min_messages = error; BEGIN; }
step a_title	{ SELECT metacan.ingest(patches('title', '"a"', 'W1', 'W2')); }
step a_v4		{ SELECT metacan.ingest(work_of('W3', 'v4')); }
step a_commit	{ COMMIT; }

session b
setup			{ SET client_min_messages = error; }
step b_year		{ SELECT metacan.ingest(patches('year', '2020', 'W2', 'W1')); }
step b_stored	{ SELECT metacan.ingest(patches('year', '2020', 'W1')); }
step b_other	{ SELECT metacan.ingest(patches('year', '2020', 'W9')); }
step b_v4		{ SELECT metacan.ingest(work_of('W4', 'v4')); }
step b_register	{ SELECT metacan.register_release(jsonb_build_object('model_version', 'v4', 'rule', 'hybrid', 'codex', jsonb_build_object('metaresearch', 0.5))); }
step b_use		{ CALL metacan.use_release('v4'); }
step b_works	{ SELECT work_id, title, year FROM metacan.works ORDER BY 1; }
step b_ranking	{ SELECT work_id, year, conflicts, model_version FROM metacan.disagreement_ranking; }

# Loads of other works do not wait.  Loads of the same works, new or stored, wait and then merge.
permutation a_title b_other b_year a_commit b_works b_ranking
permutation a_title b_stored a_commit b_works

# Two loads bring the same new release, and the store gets it once.  Then it is ranked.
permutation a_v4 b_v4 a_commit b_register b_use b_ranking

# register_release() waits for a load that is under way, and ranks its works too.
permutation a_v4 b_register a_commit b_use b_ranking
