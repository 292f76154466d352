#include "client/load/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"

/* A flush costs five round trips, so it is large enough to hide those of a distant server. */
#define FLUSH_SIZE ((size_t) 8 * 1024 * 1024)

/* How much the server merges at a time. */
#define MERGE_SIZE ((size_t) 4 * 1024 * 1024)

typedef struct Pending
{
	Rows rows;
	int release_id;
	bool is_stored; /* its work is in the store, or comes earlier in this flush */
} Pending;

struct Writer
{
	PGconn *server;
	McBuffer work_columns;
	McBuffer pending; /* of Pending */
	McBuffer fields;  /* that their rows point into */
	McBuffer copy;
	long added;
	long staged;
	size_t staged_bytes;
};

/* Begin to write. */
Writer *
writer_new(PGconn *server)
{
	Writer *writer = must_have(calloc(1, sizeof(*writer)));

	writer->server = server;
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
		append_format(&writer->work_columns, "%s%s", i > 0 ? ", " : "", mc_work_column(i));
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

/* Mark the records that must be merged.  They are sorted by id. */
static void
mark_stored(Writer *writer, Pending *records, size_t count)
{
	McBuffer ids = {0};
	PGresult *stored;

	for (size_t i = 0; i < count; i++)
	{
		records[i].is_stored = i > 0 && strcmp(records[i].rows.id, records[i - 1].rows.id) == 0;
		append(&ids, i == 0 ? "{" : ",", 1);
		append(&ids, records[i].rows.id, strlen(records[i].rows.id));
	}
	append(&ids, "}", 1);

	/* LIMIT keeps this to a probe for each id, whatever the statistics of a growing table say. */
	stored = server_query(
		writer->server,
		"SELECT given.position "
		"FROM unnest($1::text[]) WITH ORDINALITY AS given (id, position), "
		"LATERAL (SELECT FROM metacan_store.works WHERE work_id = given.id LIMIT 1) AS found",
		PARAMETERS(ids.data));
	for (int row = 0; row < PQntuples(stored); row++)
	{
		size_t position = strtoul(PQgetvalue(stored, row, 0), NULL, 10);

		if (position >= 1 && position <= count)
			records[position - 1].is_stored = true;
	}
	PQclear(stored);
	mc_buffer_free(&ids);
}

static void
append_fields(Writer *writer, Span fields)
{
	mc_buffer_append(&writer->copy, writer->fields.data + fields.start, fields.length);
}

static void
copy_new(Writer *writer, const Pending *records, size_t count)
{
	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->is_stored)
			continue;
		copy_row(&writer->copy, MC_WORK_COLUMNS);
		append_fields(writer, record->rows.work);
		writer->added++;
	}
	server_copy(writer->server, "metacan_store.works", writer->work_columns.data, &writer->copy);

	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->is_stored || record->release_id == 0)
			continue;
		copy_row(&writer->copy, RANKING_FIELDS + 2);
		append_fields(writer, record->rows.ranking);
		append_fields(writer, record->rows.prediction);
		mc_buffer_integer_field(&writer->copy, record->release_id, 2);
	}
	server_copy(writer->server, "metacan_store.predictions",
				RANKING_COLUMNS ", prediction, release_id", &writer->copy);
}

static void
stage_stored(Writer *writer, const Pending *records, size_t count)
{
	McBuffer columns = {0};

	for (const Pending *record = records; record < records + count; record++)
	{
		if (!record->is_stored)
			continue;
		if (writer->staged == 0)
			server_run(writer->server,
					   "CREATE TEMPORARY TABLE metacan_staged (LIKE metacan_store.work_rows, "
					   "prediction metacan.prediction, arrival bigint) ON COMMIT DROP",
					   NO_PARAMETERS);
		copy_row(&writer->copy, MC_WORK_COLUMNS + 2);
		append_fields(writer, record->rows.work);
		append_fields(writer, record->rows.prediction);
		mc_buffer_integer_field(&writer->copy, ++writer->staged, 8);
	}
	writer->staged_bytes += writer->copy.length;
	append_format(&columns, "%s, prediction, arrival", writer->work_columns.data);
	server_copy(writer->server, "pg_temp.metacan_staged", columns.data, &writer->copy);
	mc_buffer_free(&columns);
}

static void
flush(Writer *writer)
{
	Pending *records = (Pending *) writer->pending.data;
	size_t count = writer->pending.length / sizeof(Pending);

	if (count == 0)
		return;

	/* Sorting also has the server walk its indexes on the id in order. */
	qsort(records, count, sizeof(Pending), compare_ids);
	mark_stored(writer, records, count);
	copy_new(writer, records, count);
	stage_stored(writer, records, count);
	writer->pending.length = 0;
	writer->fields.length = 0;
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
writer_add(Writer *writer, const Rows *rows, const char *buffer, int release_id)
{
	Pending record = {.rows = *rows, .release_id = release_id};

	record.rows.work = keep_fields(writer, buffer, rows->work);
	record.rows.prediction = keep_fields(writer, buffer, rows->prediction);
	record.rows.ranking = keep_fields(writer, buffer, rows->ranking);
	append(&writer->pending, &record, sizeof(record));
	if (writer->fields.length >= FLUSH_SIZE)
		flush(writer);
}

/*
 * Merge in parts, with all the records of a work in the same one.  Works that this load added
 * are told by their xmin; each query sees the rows as they were before the merge.
 */
static void
merge_staged(Writer *writer, WorkCounts *counts)
{
	McBuffer sql = {0};
	long known_before =
		server_number(writer->server,
					  "SELECT count(*) FROM metacan_store.works "
					  "WHERE work_id IN (SELECT work_id FROM pg_temp.metacan_staged) "
					  "AND xmin <> pg_current_xact_id()::xid",
					  NO_PARAMETERS);

	append_format(
		&sql,
		"SELECT count(*) FILTER (WHERE (SELECT xmin <> pg_current_xact_id()::xid "
		"FROM metacan_store.works WHERE work_id = changed_id)) "
		"FROM (SELECT array_agg(ROW(%s)::metacan_store.work_rows ORDER BY arrival) AS works, "
		"array_agg(prediction ORDER BY arrival) AS predictions "
		"FROM pg_temp.metacan_staged GROUP BY abs(hashtext(work_id) %% %zu)) AS parts, "
		"metacan_store.merge_records(works, predictions, alone => true), "
		"unnest(changed) AS changed_id",
		writer->work_columns.data, writer->staged_bytes / MERGE_SIZE + 1);
	counts->changed = server_number(writer->server, sql.data, NO_PARAMETERS);
	counts->unchanged = known_before - counts->changed;
	mc_buffer_free(&sql);
}

/* Write what is left, and merge. */
WorkCounts
writer_finish(Writer *writer)
{
	WorkCounts counts = {0};

	flush(writer);
	counts.added = writer->added;
	if (writer->staged > 0)
	{
		progress_stage("merging");
		merge_staged(writer, &counts);
	}
	mc_buffer_free(&writer->work_columns);
	mc_buffer_free(&writer->pending);
	mc_buffer_free(&writer->fields);
	mc_buffer_free(&writer->copy);
	free(writer);
	return counts;
}
