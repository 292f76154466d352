#include "client/load/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"

#define REJECTS_SHOWN 10
#define REJECTS_FLUSH_SIZE ((size_t) 1024 * 1024)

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

/* Connect, and wait until the store is ours alone. */
void
load_begin(Load *load, const Options *options)
{
	static const ErrorHints hints = {
		.no_privilege = "The owner of the store can CALL metacan.grant_access(role, 'loader').",
		.otherwise = "Nothing was loaded.",
	};
	PGconn *server = server_connect(&options->connection, hints);
	McBuffer paths = {0};

	/* A load may be long, and idles while a pipe is slow.  Its queries are too short for JIT. */
	server_run(server, "BEGIN ISOLATION LEVEL READ COMMITTED", NO_PARAMETERS);
	server_run(server, "SET LOCAL search_path = pg_catalog, pg_temp", NO_PARAMETERS);
	server_run(server,
			   "SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN ('jit', "
			   "'statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')",
			   NO_PARAMETERS);
	check_installed(server);
	check_store_version(server);
	progress_stage("waiting for other writers");
	server_run(server, "SELECT metacan_store.begin_write(alone => true)", NO_PARAMETERS);

	for (int i = 0; i < options->path_count; i++)
	{
		append(&paths, ", ", i > 0 ? 2 : 0);
		append_as_utf8(&paths, options->paths[i], strlen(options->paths[i]));
	}
	*load = (Load){.options = options, .server = server, .writer = writer_new(server)};
	load->policies = fetch_policies(server);
	load->id = server_number(server,
							 "INSERT INTO metacan_store.loads (load_id, sources) "
							 "SELECT coalesce(max(load_id), 0) + 1, $1 FROM metacan_store.loads "
							 "RETURNING load_id",
							 PARAMETERS(paths.data));
	mc_buffer_free(&paths);
}

static int
release_id(Load *load, const char *model_version)
{
	const Release *met = (const Release *) load->releases.data;
	Release release = {0};

	for (size_t i = 0; i < load->releases.length / sizeof(Release); i++)
		if (strcmp(met[i].model_version, model_version) == 0)
			return met[i].id;

	memcpy(release.model_version, model_version, strlen(model_version) + 1);
	release.id = (int) server_number(load->server, "SELECT metacan_store.admit_release($1)",
									 PARAMETERS(model_version));
	append(&load->releases, &release, sizeof(release));
	return release.id;
}

static void
append_source(McBuffer *text, const Source *source)
{
	const char *name = strcmp(source->path, STANDARD_INPUT) == 0 ? "standard input" : source->path;

	append_as_utf8(text, name, strlen(name));
}

/* "export.json, line 1, element 7, work W123: the cause" */
static void
describe_fault(McBuffer *text, const Item *item)
{
	append_source(text, item->source);
	if (item->frame.line > 0)
		append_format(text, ", line %ld", item->frame.line);
	if (item->frame.element > 0)
		append_format(text, ", element %ld", item->frame.element);
	if (item->rows.id[0] != '\0')
		append_format(text, ", work %s", item->rows.id);
	append_format(text, ": %s", item->fault->message);
}

static void
send_rejects(Load *load)
{
	server_copy(load->server, "metacan_store.rejects",
				"load_id, record_number, line, element, work_id, source, reason, record",
				&load->rejects);
}

static void
number_field(McBuffer *rows, long number)
{
	if (number > 0)
		mc_buffer_integer_field(rows, number, 8);
	else
		mc_buffer_null_field(rows);
}

static void
keep_reject(Load *load, const Item *item, const char *record)
{
	McBuffer *rows = &load->rejects;
	McBuffer text = {0};

	copy_row(rows, 8);
	number_field(rows, load->id);
	number_field(rows, load->read);
	number_field(rows, item->frame.line);
	number_field(rows, item->frame.element);
	if (item->rows.id[0] != '\0')
		mc_buffer_bytes_field(rows, item->rows.id, strlen(item->rows.id));
	else
		mc_buffer_null_field(rows);
	append_source(&text, item->source);
	mc_buffer_bytes_field(rows, text.data, text.length);
	text.length = 0;
	append_as_utf8(&text, item->fault->message, strlen(item->fault->message));
	mc_buffer_bytes_field(rows, text.data, text.length);
	mc_buffer_bytes_field(rows, record, item->text.length);
	mc_buffer_free(&text);
	if (rows->length >= REJECTS_FLUSH_SIZE)
		send_rejects(load);
}

static void
take_fault(Load *load, const Item *item, const char *output)
{
	McBuffer text = {0};

	describe_fault(&text, item);
	if (item->frame.kind == FRAME_FAILURE || !load->options->skip_bad)
	{
		report("error", "%s", text.data);
		if (item->fault->hint[0] != '\0')
			report("hint", "%s", item->fault->hint);
		fatal(item->frame.kind == FRAME_FAULT && item->frame.line > 0
				  ? "With --skip-bad, the good records would load."
				  : NULL,
			  "nothing was loaded");
	}

	load->read++;
	if (++load->rejected <= REJECTS_SHOWN)
		report("warning", "skipped %s", text.data);
	keep_reject(load, item, output + item->text.start);
	mc_buffer_free(&text);
}

static void
take_truncation(Load *load, const Item *item)
{
	McBuffer *notes = &load->truncations;
	size_t start;

	append(notes, "\n", notes->length > 0 ? 1 : 0);
	start = notes->length;
	append_source(notes, item->source);
	append_format(
		notes, ": the export is truncated: it holds %ld of the cohort's %s works", item->frame.held,
		item->frame.cohort_total > 0 ? digits_of(item->frame.cohort_total).text : "unknown");
	report("warning", "%s", notes->data + start);
	report("hint", "Export the cohort in smaller parts, and load them all.");
	if (item->frame.cohort_total > load->cohort_total)
		load->cohort_total = item->frame.cohort_total;
}

/* Take the next decoded batch. */
void
load_batch(Load *load, const Batch *batch)
{
	const char *output = batch->output.data;

	for (size_t i = 0; i < batch_count(batch); i++)
	{
		const Item *item = &batch_items(batch)[i];

		if (item->fault != NULL)
			take_fault(load, item, output);
		else if (item->frame.kind == FRAME_TRUNCATED)
			take_truncation(load, item);
		else if (item->frame.kind == FRAME_JSON || item->frame.kind == FRAME_CSV)
		{
			load->read++;
			writer_add(
				load->writer, &item->rows, output,
				item->rows.ranking.length > 0 ? release_id(load, output + item->model_version) : 0);
		}
	}
	progress_bar(batch->bytes_read, load->read);
}

/* Complete the row in the history. */
static void
record_history(const Load *load, const char *release_ids)
{
	Digits numbers[] = {digits_of(load->id),
						digits_of(load->read),
						digits_of(load->works.added),
						digits_of(load->works.changed),
						digits_of(load->works.unchanged),
						digits_of(load->rejected),
						digits_of(load->cohort_total)};

	server_run(load->server,
			   "UPDATE metacan_store.loads SET finished_at = clock_timestamp(), records_read = $2, "
			   "works_new = $3, works_changed = $4, works_unchanged = $5, records_rejected = $6, "
			   "cohort_total = nullif($7::bigint, 0), truncation = $8, "
			   "model_versions = (SELECT string_agg(model_version, '; ' ORDER BY release_id) "
			   "FROM metacan_store.releases WHERE release_id = ANY ($9)) WHERE load_id = $1",
			   PARAMETERS(numbers[0].text, numbers[1].text, numbers[2].text, numbers[3].text,
						  numbers[4].text, numbers[5].text, numbers[6].text, load->truncations.data,
						  release_ids));
}

static void
print_summary(const Load *load, const PGresult *hidden_releases)
{
	const WorkCounts *works = &load->works;
	long repeated = load->read - load->rejected - works->added - works->changed - works->unchanged;

	(void) printf("%ld read: %ld new, %ld changed, %ld unchanged, %ld rejected", load->read,
				  works->added, works->changed, works->unchanged, load->rejected);
	if (repeated > 0)
		(void) printf(", %ld merged with an earlier record of the same work", repeated);
	(void) printf("\n");

	if (load->rejected > 0)
		(void) printf("To see the rejected: SELECT * FROM metacan.rejects WHERE load_id = %ld;\n",
					  load->id);
	for (int i = 0; i < PQntuples(hidden_releases); i++)
		(void) printf("Release %s is not the current one, so the views do not show it.\n"
					  "To switch: CALL metacan.use_release(%s);\n",
					  PQgetvalue(hidden_releases, i, 0), PQgetvalue(hidden_releases, i, 0));
}

/* Finish the writing, bring statistics and summaries up to date, commit, and say what happened. */
void
load_commit(Load *load)
{
	const Release *met = (const Release *) load->releases.data;
	McBuffer release_ids = {0};
	PGresult *hidden_releases;

	load->works = writer_finish(load->writer);
	send_rejects(load);
	if (load->works.added + load->works.changed > 0)
	{
		progress_stage("analysing");
		server_run(load->server, "SELECT metacan_store.finish_load()", NO_PARAMETERS);
	}
	if (!load->options->no_refresh)
	{
		progress_stage("refreshing the summaries");
		server_run(load->server, "CALL metacan.refresh()", NO_PARAMETERS);
	}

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
	if (!server_commit(load->server))
		fatal("The view metacan.loads shows whether it did; loading again is safe either way.",
			  "the connection was lost while the load was committing");
	PQfinish(load->server);

	progress_clear();
	if (load->rejected > REJECTS_SHOWN)
		report("warning", "skipped %ld more bad records", load->rejected - REJECTS_SHOWN);
	if (!load->options->quiet)
		print_summary(load, hidden_releases);
	PQclear(hidden_releases);
	mc_buffer_free(&release_ids);
}
