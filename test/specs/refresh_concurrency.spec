# refresh() beside readers, loads and other refreshes.

setup
{
	CREATE ROLE regress_refresh_owner;
	CALL metacan.setup('regress_refresh_owner');

	CREATE FUNCTION load_work(id text) RETURNS bigint
	RETURN metacan.ingest(jsonb_build_object('id', id, 'prediction',
		(SELECT jsonb_object_agg(key, CASE
			WHEN key LIKE 'category_scores%' THEN '[0,0,0,0,0,0,0,0,0]'
			WHEN key LIKE 'genre_scores%' THEN '[1,0,0,0,0,0,0,0,0]'
			WHEN key LIKE 'domain_scores%' THEN '[1,0,0,0,0,0]'
			WHEN key LIKE 'study_design_scores%' THEN '[1,0,0,0,0,0,0,0,0,0,0,0]'
			WHEN key LIKE '%score%' THEN '0'
			WHEN key LIKE '%categories' THEN '[]'
			WHEN key LIKE 'about%' THEN 'false'
			WHEN key LIKE 'domain%' OR key = 'genre_consensus' THEN 'null'
			WHEN key = 'genre_codex' THEN '"empirical"'
			WHEN key LIKE 'genre%' THEN '"review"'
			WHEN key LIKE 'study_design%' THEN '"randomized_trial"'
			WHEN key = 'model_version' THEN '"metacan-v3-hybrid-931329e0061c"'
			ELSE '"synthetic"' END::jsonb)
		 FROM jsonb_object_keys(to_jsonb(
			jsonb_populate_record(NULL::metacan.prediction_record, jsonb_build_object()))) AS key)));

	-- The works that the facts and each summary know of.
	CREATE VIEW state AS
	SELECT (SELECT count(*) FROM metacan.work_facts) AS facts,
		   (SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts') AS cells,
		   (SELECT n FROM metacan.teacher_agreement WHERE head = 'genre') AS heads,
		   (SELECT sum(works) FROM metacan.route_coverage WHERE category = 'sts') AS names,
		   (SELECT max(rank) FROM metacan.top_disagreements) AS top,
		   (SELECT count(*) FROM metacan.work_predictions) AS live,
		   (SELECT bool_or(is_stale) FROM metacan.refresh_status) AS stale;

	-- Enough that the few changes below are amended.
	SELECT count(load_work('W' || n)) FROM generate_series(11, 30) AS n;
	CALL metacan.refresh();
	DO $$ BEGIN PERFORM load_work('W2'); END $$;
}

teardown
{
	DROP VIEW state;
	DROP FUNCTION load_work;
	DROP OWNED BY regress_refresh_owner;
	DROP ROLE regress_refresh_owner;
}

session refresher
step begin_refresh	{ BEGIN; }
step refresh		{ CALL metacan.refresh(); }
step force			{ CALL metacan.refresh(force => true); }
step vacuum			{ VACUUM metacan_store.fact_chunks; }
step commit_refresh	{ COMMIT; }
step abort_refresh	{ ROLLBACK; }

session other
step begin_other	{ BEGIN; }
step old_snapshot	{ BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE state; }
step load			{ SELECT load_work('W3'); }
step change_directly	{ DELETE FROM metacan_store.predictions WHERE work_id = 'W11'; }
step refresh_too	{ CALL metacan.refresh(); }
step did_work		{ SELECT DISTINCT refreshed_at > now() AS did_work FROM metacan.refresh_status; }
step reread			{ TABLE state; }
step end_other		{ COMMIT; }

session reader
step read			{ TABLE state; }
step open_cursor	{ BEGIN; DECLARE ids CURSOR FOR SELECT work_id FROM metacan.work_facts; MOVE 1 FROM ids;
					  DECLARE total CURSOR FOR SELECT count(*), min(work_id) FROM metacan.funder_facts; }
step read_cursor	{ MOVE 17 FROM ids; FETCH ALL FROM ids; FETCH total; }
step close_cursor	{ COMMIT; }
step health			{ SELECT ok, left(detail, 12) FROM metacan.health WHERE check_name = 'last refresh'; }

# Readers never wait, and see all the old summaries until the commit, then all the new ones.
permutation begin_refresh refresh read commit_refresh read
permutation begin_refresh refresh abort_refresh read

# Nor does a refresh wait for a reader, whose snapshot stays as it was.
permutation old_snapshot refresh reread read end_other

# A refresh waits for a load, and includes it.
permutation begin_other load refresh read end_other read

# A load waits for a refresh, and leaves the summaries stale.
permutation begin_refresh refresh load commit_refresh read

# A second refresh waits for the first, and then has nothing to do; unless the first failed.
permutation begin_refresh refresh begin_other refresh_too commit_refresh did_work end_other read
permutation begin_refresh refresh begin_other refresh_too abort_refresh did_work end_other read

# A snapshot that missed a refresh cannot put older summaries in its place.
permutation old_snapshot refresh refresh_too end_other read

# An open cursor keeps its facts while they are amended, built anew and vacuumed.
permutation open_cursor change_directly refresh force vacuum read_cursor close_cursor read

# A direct change neither waits for a refresh nor holds one up.  If the refresh missed it, the facts stay stale.
permutation begin_other change_directly refresh end_other read refresh read
permutation begin_refresh refresh change_directly commit_refresh read refresh read

# health tells a refresh that is running from one that was rolled back.
permutation begin_refresh refresh health abort_refresh health refresh health
