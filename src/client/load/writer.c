#include "client/load/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/load/standing.h"

/*
 * The records of a flush are sorted, so the more they are, the more of them share a page of the
 * indexes on the id.  The pipeline's queue must hold as many, or the server would wait for them.
 */
#define FLUSH_SIZE ((size_t) 15 * 1024 * 1024)

#define JSONB_VERSION "\1"

struct Writer
{
	PGconn *server;
	McBuffer work_columns;
	McBuffer pending;	/* of Pending */
	McBuffer fields;	/* that their rows point into */
	McBuffer envelopes; /* rows that wait for COPY */
	McBuffer copy;
	IdSet *met_ids; /* NULL if the store had works */
	IdSet *staged_ids;
	bool is_staging; /* the temporary tables exist */
	long arrivals;
	bool is_dry_run;
	bool has_withheld;
	Outcome outcome;
};

/* Begin to write. */
Writer *
writer_new(PGconn *server, bool is_dry_run)
{
	Writer *writer = must_have(calloc(1, sizeof(*writer)));

	writer->server = server;
	writer->is_dry_run = is_dry_run;
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
		append_format(&writer->work_columns, "%s%s", i > 0 ? ", " : "", mc_work_column(i));
	if (server_number(server,
					  "SELECT count(*) FROM (SELECT FROM metacan_store.works LIMIT 1) AS one",
					  NO_PARAMETERS) == 0)
		writer->met_ids = id_set_new();
	writer->staged_ids = id_set_new();
	return writer;
}

static int
compare_ids(const void *a, const void *b)
{
	const Pending *left = a;
	const Pending *right = b;
	int order = strcmp(left->rows.id, right->rows.id);

	if (order != 0)
		return order;
	return left->rows.work.start < right->rows.work.start ? -1 : 1;
}

static void
append_fields(Writer *writer, Span fields)
{
	append(&writer->copy, writer->fields.data + fields.start, fields.length);
}

/* Of the records of each work that the store lacks, leave UNSEEN only the one that adds it. */
static void
choose_first_records(Writer *writer, Pending *records, size_t count)
{
	const char *added = "";

	for (Pending *record = records; record < records + count; record++)
	{
		if (record->standing != UNSEEN)
			continue;
		if (strcmp(record->rows.id, added) == 0)
			record->standing = ADDED;
		else if (writer->is_dry_run || record->rows.is_supplement)
			record->standing = WITHHELD;
		else
			added = record->rows.id;
		writer->has_withheld |= record->standing == WITHHELD;
	}
}

static void
copy_new(Writer *writer, const Pending *records, size_t count)
{
	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->standing != UNSEEN)
			continue;
		copy_row(&writer->copy, MC_WORK_COLUMNS);
		append_fields(writer, record->rows.work);
		writer->outcome.added++;
		writer->outcome.works_written++;
	}
	server_copy(writer->server, "metacan_store.works", writer->work_columns.data, &writer->copy);

	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->standing != UNSEEN || record->placement.release_id == 0)
			continue;
		copy_row(&writer->copy, RANKING_FIELDS + PREDICTION_FIELDS + 1);
		append_fields(writer, record->rows.ranking);
		append_fields(writer, record->rows.prediction);
		mc_buffer_integer_field(&writer->copy, record->placement.release_id, 2);
		writer->outcome.predictions_written++;
	}
	server_copy(writer->server, "metacan_store.predictions",
				RANKING_COLUMNS ", " PREDICTION_COLUMNS ", release_id", &writer->copy);
}

/* The temporary tables are made only when needed, since that takes a privilege. */
static void
copy_to_temporary(Writer *writer, const char *table, const char *columns, McBuffer *rows)
{
	if (rows->length > 0 && !writer->is_staging)
	{
		server_run(writer->server, "SELECT metacan_store.begin_staging()", NO_PARAMETERS);
		writer->is_staging = true;
	}
	server_copy(writer->server, table, columns, rows);
}

static void
stage_stored(Writer *writer, const Pending *records, size_t count)
{
	McBuffer columns = {0};

	for (const Pending *record = records; record < records + count; record++)
	{
		/* A record that restores what is stored does matter, if an earlier one is staged. */
		if (record->standing == UNSEEN || (record->standing == WITHHELD && writer->is_dry_run) ||
			(!id_set_may_have(writer->staged_ids, record->rows.id, !record->is_repeat) &&
			 record->is_repeat))
			continue;
		copy_row(&writer->copy, MC_WORK_COLUMNS + PREDICTION_FIELDS + 1);
		append_fields(writer, record->rows.work);
		append_fields(writer, record->rows.prediction);
		copy_serial_number(&writer->copy, ++writer->arrivals);
	}
	append_format(&columns, "%s, " PREDICTION_COLUMNS ", arrival", writer->work_columns.data);
	copy_to_temporary(writer, "pg_temp.metacan_staged", columns.data, &writer->copy);
	mc_buffer_free(&columns);
}

/* The server counts distinct works, since their ids would not fit in our memory. */
static void
note_seen(Writer *writer, const Pending *records, size_t count)
{
	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->standing != OLD && record->standing != WITHHELD &&
			record->placement.envelope == 0)
			continue;
		copy_row(&writer->copy, 5);
		mc_buffer_bytes_field(&writer->copy, record->rows.id, strlen(record->rows.id));
		copy_serial_number(&writer->copy, record->placement.envelope);
		mc_buffer_integer_field(&writer->copy, record->standing == OLD, 1);
		mc_buffer_integer_field(&writer->copy, record->standing == WITHHELD, 1);
		mc_buffer_integer_field(&writer->copy, record->rows.is_supplement, 1);
	}
	copy_to_temporary(writer, "pg_temp.metacan_seen",
					  "work_id, envelope, is_old, is_withheld, is_supplement", &writer->copy);
}

static void
flush(Writer *writer)
{
	Pending *records = (Pending *) writer->pending.data;
	size_t count = writer->pending.length / sizeof(Pending);

	if (count > 0)
	{
		/* Sorting also has the server walk its indexes on the id in order. */
		qsort(records, count, sizeof(Pending), compare_ids);
		find_standings(writer->server, &(Question){records, count, writer->fields.data,
												   writer->work_columns.data, writer->met_ids});
		choose_first_records(writer, records, count);
		copy_new(writer, records, count);
		stage_stored(writer, records, count);
		note_seen(writer, records, count);
	}
	copy_to_temporary(writer, "pg_temp.metacan_envelopes", "envelope, release_id, source, meta",
					  &writer->envelopes);
	writer->pending.length = 0;
	writer->fields.length = 0;

	/* The room that a huge record took is needed to decode the next one. */
	if (writer->fields.capacity > 2 * FLUSH_SIZE)
	{
		mc_buffer_free(&writer->fields);
		mc_buffer_free(&writer->copy);
	}
}

static void
flush_if_full(Writer *writer)
{
	if (writer->fields.length + writer->envelopes.length >= FLUSH_SIZE)
		flush(writer);
}

static Span
keep_fields(Writer *writer, const char *buffer, Span fields)
{
	Span kept = {writer->fields.length, fields.length};

	append(&writer->fields, buffer + fields.start, fields.length);
	return kept;
}

/* Take a record, whose fields lie in the buffer. */
void
writer_add(Writer *writer, const Rows *rows, const char *buffer, Placement placement)
{
	Pending record = {.rows = *rows, .placement = placement};

	record.rows.work = keep_fields(writer, buffer, rows->work);
	record.rows.prediction = keep_fields(writer, buffer, rows->prediction);
	record.rows.ranking = keep_fields(writer, buffer, rows->ranking);
	append(&writer->pending, &record, sizeof(record));
	flush_if_full(writer);
}

/* Take the meta of an envelope, as JSON text. */
void
writer_add_envelope(Writer *writer, Placement placement, const char *source, const char *meta,
					size_t meta_length)
{
	McBuffer *rows = &writer->envelopes;

	copy_row(rows, 4);
	copy_serial_number(rows, placement.envelope);
	mc_buffer_integer_field(rows, placement.release_id, 2);
	mc_buffer_bytes_field(rows, source, strlen(source));
	mc_buffer_append_integer(rows, strlen(JSONB_VERSION) + meta_length, 4);
	mc_buffer_append(rows, JSONB_VERSION, strlen(JSONB_VERSION));
	mc_buffer_append(rows, meta, meta_length);
	writer->outcome.has_envelopes = true;
	flush_if_full(writer);
}

static void
merge_staged(Writer *writer)
{
	Outcome *outcome = &writer->outcome;
	PGresult *merged = server_query(writer->server, "SELECT * FROM metacan_store.merge_staged($1)",
									PARAMETERS(writer->is_dry_run ? "false" : "true"));

	outcome->changed = result_number(merged, 0, "changed_works");
	outcome->unchanged = result_number(merged, 0, "old_works") - outcome->changed;
	outcome->edited = result_number(merged, 0, "edited_works");
	outcome->edited_columns = must_have(strdup(result_text(merged, 0, "edited_columns")));
	outcome->works_written += result_number(merged, 0, "works_written");
	outcome->predictions_written += result_number(merged, 0, "predictions_written");
	PQclear(merged);
}

/* The result holds the outcome's texts, so it is kept. */
static void
count_withheld(Writer *writer)
{
	Outcome *outcome = &writer->outcome;
	static const PGresult *counts;

	counts =
		server_query(writer->server, "SELECT * FROM metacan_store.count_withheld()", NO_PARAMETERS);
	outcome->added += result_number(counts, 0, "unwritten");
	outcome->left_out = result_number(counts, 0, "left_out");
	outcome->left_out_warning = result_text(counts, 0, "warning");
	outcome->left_out_hint = result_text(counts, 0, "hint");
}

/* Write what is left, and merge. */
Outcome
writer_finish(Writer *writer)
{
	Outcome outcome;

	flush(writer);
	if (writer->has_withheld)
		count_withheld(writer);
	if (writer->is_staging)
	{
		progress_stage("merging");
		merge_staged(writer);
	}
	outcome = writer->outcome;
	mc_buffer_free(&writer->work_columns);
	mc_buffer_free(&writer->pending);
	mc_buffer_free(&writer->fields);
	mc_buffer_free(&writer->envelopes);
	mc_buffer_free(&writer->copy);
	free(writer->met_ids);
	free(writer->staged_ids);
	free(writer);
	return outcome;
}
