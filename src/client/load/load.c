#include "client/load/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"
#include "client/load/indexes.h"
#include "client/load/summary.h"
#include "client/load/trace.h"

typedef struct Release
{
	char model_version[MC_MAX_NAME + 1];
	int id;
} Release;

typedef struct Digits
{
	char text[24];
} Digits;

static Digits
digits_of(long number)
{
	Digits digits;

	(void) snprintf(digits.text, sizeof(digits.text), "%ld", number);
	return digits;
}

static void
check_installed(PGconn *server)
{
	if (server_number(server, "SELECT count(*) FROM pg_extension WHERE extname = 'metacan'",
					  NO_PARAMETERS) == 0)
		fatal("Run CREATE EXTENSION metacan and CALL metacan.setup() there, or name another "
			  "database with -d.",
			  "database \"%s\" does not have the extension metacan", PQdb(server));
	if (server_number(server, "SELECT count(*) FROM pg_namespace WHERE nspname = 'metacan_store'",
					  NO_PARAMETERS) == 0)
		fatal("Run CALL metacan.setup() there.", "database \"%s\" has the extension, but no store",
			  PQdb(server));
}

/* We write the tables directly, so they must be the ones that this program was built for. */
static void
check_store_version(PGconn *server)
{
	long version = server_number(server, "SELECT metacan_internal.store_version()", NO_PARAMETERS);

	if (version != MC_STORE_VERSION)
		fatal(
			version < MC_STORE_VERSION
				? "Install this version of metacan on the server, and run ALTER EXTENSION metacan "
				  "UPDATE and CALL metacan.setup() there."
				: "Use the " PROGRAM " that came with the server's metacan.",
			"the store has version %ld, but this " PROGRAM " writes version %d", version,
			MC_STORE_VERSION);
}

static Policies
fetch_policies(PGconn *server)
{
	PGresult *result = server_query(
		server, "SELECT definition FROM metacan_internal.registered_releases", NO_PARAMETERS);
	int count = PQntuples(result);
	McPolicy *policies = must_have(calloc(count + 1, sizeof(McPolicy)));
	McError error;

	for (int i = 0; i < count; i++)
		if (!mc_policy_from_json(PQgetvalue(result, i, 0), PQgetlength(result, i, 0), &policies[i],
								 &error))
			fatal(error.hint, "invalid registered release: %s", error.message);
	PQclear(result);
	return (Policies){policies, count};
}

/* A load may be long, and idles while a pipe is slow.  Its queries are too short for JIT. */
static void
begin_transaction(PGconn *server)
{
	server_run(server, "BEGIN ISOLATION LEVEL READ COMMITTED", NO_PARAMETERS);
	server_run(server, "SET LOCAL search_path = pg_catalog, pg_temp", NO_PARAMETERS);
	server_run(server,
			   "SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN ('jit', "
			   "'statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')",
			   NO_PARAMETERS);
}

static void
take_the_store(PGconn *server)
{
	progress_stage("waiting for other writers");
	server_run(server, "SELECT metacan_store.begin_write(alone => true)", NO_PARAMETERS);
}

/* The merge has many sorts and hash tables open at once, and each may take all of work_mem. */
static void
share_work_mem(PGconn *server)
{
	server_run(server,
			   "SELECT set_config('work_mem', greatest(64, least(sum(setting::bigint) / 16, "
			   "min(setting::bigint) FILTER (WHERE name = 'work_mem')))::bigint::text, true) "
			   "FROM pg_settings WHERE name IN ('work_mem', 'maintenance_work_mem')",
			   NO_PARAMETERS);
}

/* Connect, and leave the trace that stays if the load fails. */
void
load_connect(Load *load, const Options *options)
{
	static const ErrorHints hints = {
		.no_privilege = "The owner of the store can CALL metacan.grant_access(role, 'loader').",
		.otherwise = "Nothing was loaded.",
	};
	PGconn *server = server_connect(&options->connection, hints);

	*load = (Load){.options = options, .server = server};
	for (int i = 0; i < options->path_count; i++)
	{
		append(&load->paths, ", ", i > 0 ? 2 : 0);
		append_as_utf8(&load->paths, options->paths[i], strlen(options->paths[i]));
	}
	begin_transaction(server);
	check_installed(server);
	check_store_version(server);

	/* A store that awaits setup() has no place for the trace, and is refused when we take it. */
	if (!options->dry_run &&
		server_number(server, "SELECT count(to_regclass('metacan_store.unfinished_loads'))",
					  NO_PARAMETERS) > 0)
		trace_begin(server, load->paths.data);
	server_run(server, "COMMIT", NO_PARAMETERS);
}

/* Wait until the store is ours alone. */
void
load_begin(Load *load, const Sources *sources)
{
	PGconn *server = load->server;

	begin_transaction(server);
	take_the_store(server);
	if (!load->options->dry_run && indexes_drop(server, sources->bytes))
	{
		begin_transaction(server);
		take_the_store(server);
		indexes_queue_builds(server);
	}
	share_work_mem(server);

	load->writer = writer_new(server, load->options->dry_run);
	load->policies = fetch_policies(server);
	load->id = server_number(server,
							 "INSERT INTO metacan_store.loads (load_id, sources) "
							 "SELECT coalesce(max(load_id), 0) + 1, $1 FROM metacan_store.loads "
							 "RETURNING load_id",
							 PARAMETERS(load->paths.data));
	load->envelope.envelope = 1;
	load->rejects =
		(Rejects){.server = server, .load_id = load->id, .skip_bad = load->options->skip_bad};
}

static Release
find_release(Load *load, const char *model_version)
{
	const Release *met = (const Release *) load->releases.data;
	Release release = {0};

	for (size_t i = 0; i < load->releases.length / sizeof(Release); i++)
		if (strcmp(met[i].model_version, model_version) == 0)
			return met[i];

	memcpy(release.model_version, model_version, strlen(model_version) + 1);
	release.id = (int) server_number(load->server, "SELECT metacan_store.admit_release($1)",
									 PARAMETERS(model_version));
	append(&load->releases, &release, sizeof(release));
	return release;
}

static void
take_record(Load *load, const Item *item, const char *output)
{
	Placement placement = {0};

	if (item->rows.ranking.length > 0)
		placement.release_id = find_release(load, output + item->model_version).id;
	if (item->frame.in_envelope)
	{
		placement.envelope = load->envelope.envelope;
		if (load->envelope.release_id == 0)
			load->envelope = placement;
	}
	load->read++;
	writer_add(load->writer, &item->rows, output, placement);
}

/* An envelope is judged at the end, with the other pages of its query. */
static void
take_envelope(Load *load, const Item *item, const char *output)
{
	McBuffer source = {0};

	if (item->text.length <= strlen("{}"))
		return;
	append_source(&source, item->source);
	writer_add_envelope(load->writer, load->envelope, source.data, output + item->text.start,
						item->text.length);
	mc_buffer_free(&source);
}

/* Pass on a row that has the columns of compare_with_meta(). */
static void
take_verdict(Load *load, const char *source, const PGresult *verdicts, int row)
{
	Mismatch mismatch = {.source = source,
						 .message = result_text(verdicts, row, "warning"),
						 .hint = result_text(verdicts, row, "hint"),
						 .is_short = *result_text(verdicts, row, "is_short") == 't',
						 .promised = result_number(verdicts, row, "promised")};

	if (mismatch.message[0] != '\0')
		findings_add_mismatch(&load->findings, mismatch);
}

/* The last line of a CSV export says what the meta of a JSON one would. */
static void
take_truncation(Load *load, const Item *item)
{
	McBuffer source = {0};
	PGresult *verdict = server_query(
		load->server,
		"SELECT * FROM metacan_store.compare_with_meta(jsonb_build_object("
		"'truncated', true, 'cohort_total', nullif($1::bigint, 0)), $2)",
		PARAMETERS(digits_of(item->frame.cohort_total).text, digits_of(item->frame.held).text));

	append_source(&source, item->source);
	take_verdict(load, source.data, verdict, 0);
	mc_buffer_free(&source);
	PQclear(verdict);
}

/* Take the next decoded batch. */
void
load_batch(Load *load, const Batch *batch)
{
	const char *output = batch->output.data;

	for (size_t i = 0; i < batch_count(batch); i++)
	{
		const Item *item = &batch_items(batch)[i];
		FrameKind kind = item->frame.kind;

		findings_add(&load->findings, item, output);
		if (item->fault != NULL)
			rejects_add(&load->rejects, item, output, ++load->read);
		else if (kind == FRAME_JSON || kind == FRAME_CSV)
			take_record(load, item, output);
		else if (kind == FRAME_TRUNCATED)
			take_truncation(load, item);
		else if (kind == FRAME_ENVELOPE)
			take_envelope(load, item, output);

		/* The end of a file also ends an envelope that was cut off. */
		if (kind == FRAME_ENVELOPE || kind == FRAME_END)
			load->envelope = (Placement){.envelope = load->envelope.envelope + 1};
	}
	progress_bar(batch->bytes_read, load->read);
}

/* Compare each query to the site with what it promised, and save it as a cohort. */
static void
settle_envelopes(Load *load)
{
	PGresult *queries =
		server_query(load->server, "SELECT * FROM metacan_store.settle_envelopes($1)",
					 PARAMETERS(load->options->dry_run ? "false" : "true"));

	for (int row = 0; row < PQntuples(queries); row++)
	{
		const char *cohort = result_text(queries, row, "cohort");
		long works = result_number(queries, row, "cohort_works");

		take_verdict(load, result_text(queries, row, "source"), queries, row);
		if (cohort[0] != '\0' && load->options->dry_run)
			append_format(&load->cohorts, "Cohort %s would be saved.\n", cohort);
		else if (cohort[0] != '\0')
			append_format(&load->cohorts, "Cohort %s has %ld work%s.\n", cohort, works,
						  works == 1 ? "" : "s");
	}
	PQclear(queries);
}

/* Complete the row in the history. */
static void
record_history(const Load *load, const char *release_ids)
{
	const Findings *findings = &load->findings;
	const char *unknown_keys =
		findings->unknown_keys.count > 0 ? findings->unknown_keys.text : NULL;

	server_run(
		load->server,
		"UPDATE metacan_store.loads SET finished_at = clock_timestamp(), records_read = $2, "
		"works_new = $3, works_changed = $4, works_unchanged = $5, records_rejected = $6, "
		"predictions_read = $7, cohort_total = nullif($8::bigint, 0), truncation = $9, "
		"warnings = $10, unknown_keys = $11, "
		"model_versions = (SELECT string_agg(model_version, '; ' ORDER BY release_id) "
		"FROM metacan_store.releases WHERE release_id = ANY ($12)) WHERE load_id = $1",
		PARAMETERS(digits_of(load->id).text, digits_of(load->read).text,
				   digits_of(load->works.added).text, digits_of(load->works.changed).text,
				   digits_of(load->works.unchanged).text, digits_of(load->rejects.count).text,
				   digits_of(findings->predictions).text, digits_of(findings->cohort_total).text,
				   findings->shortfalls.data, findings->warnings.data, unknown_keys, release_ids));
}

/* Returns how many indexes are missing. */
static long
analyse(const Load *load)
{
	progress_stage("analysing");
	return server_number(load->server, "SELECT metacan_store.finish_load($1, $2)",
						 PARAMETERS(digits_of(load->works.works_written).text,
									digits_of(load->works.predictions_written).text));
}

static void
refresh(const Load *load)
{
	progress_stage("refreshing the summaries");
	server_run(load->server, "SET LOCAL work_mem TO DEFAULT", NO_PARAMETERS);
	server_run(load->server, "CALL metacan.refresh()", NO_PARAMETERS);
}

/* A dry run has written no work or prediction, and its releases and its history go here. */
static void
end_transaction(const Load *load, bool has_failed)
{
	if (load->options->dry_run)
	{
		server_run(load->server, "ROLLBACK", NO_PARAMETERS);
		return;
	}
	if (!has_failed)
		trace_end(load->server);
	if (!server_commit(load->server))
		fatal("The view metacan.loads shows whether it did; loading again is safe either way.",
			  "the connection was lost while the load was committing");
}

/* Finish the writing, bring statistics and summaries up to date, commit, and say what happened. */
void
load_commit(Load *load)
{
	const Release *met = (const Release *) load->releases.data;
	McBuffer release_ids = {0};
	PGresult *hidden_releases;
	long missing_indexes = 0;
	bool is_all_rejected = load->rejects.count > 0 && load->rejects.count == load->read;

	rejects_finish(&load->rejects);
	findings_finish(&load->findings);
	load->works = writer_finish(load->writer);
	if (load->works.left_out > 0)
		findings_warn(&load->findings, load->paths.data, load->works.left_out_warning,
					  load->works.left_out_hint);
	if (!load->options->dry_run)
		missing_indexes = analyse(load);
	if (load->works.has_envelopes)
		settle_envelopes(load);
	if (!load->options->dry_run && !load->options->no_refresh)
		refresh(load);

	append_format(&release_ids, "{0");
	for (size_t i = 0; i < load->releases.length / sizeof(Release); i++)
		append_format(&release_ids, ",%d", met[i].id);
	append_format(&release_ids, "}");
	record_history(load, release_ids.data);
	hidden_releases =
		server_query(load->server,
					 "SELECT quote_literal(model_version) FROM metacan_store.releases "
					 "WHERE release_id = ANY ($1) AND NOT is_current ORDER BY release_id",
					 PARAMETERS(release_ids.data));
	end_transaction(load, is_all_rejected);

	progress_clear();
	if (!load->options->quiet || load->options->dry_run)
		print_summary(&(Summary){.load_id = load->id,
								 .is_dry_run = load->options->dry_run,
								 .read = load->read,
								 .rejected = load->rejects.count,
								 .works = &load->works,
								 .findings = &load->findings,
								 .cohorts = load->cohorts.data,
								 .hidden_releases = hidden_releases});
	(void) fflush(stdout);
	if (missing_indexes > 0)
		indexes_build(load->server, load->works.works_written, load->works.predictions_written);
	if (is_all_rejected)
		fatal(NULL, "every record was rejected, so nothing was loaded");
	PQfinish(load->server);
	PQclear(hidden_releases);
	mc_buffer_free(&release_ids);
	free(load->works.edited_columns);
}
