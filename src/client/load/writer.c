#include "client/load/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"

/*
 * A flush costs several round trips, so it is large enough to hide those of a distant server.  But
 * its rows should fit the server's buffers for temporary tables, which are 8 MB by default.
 */
#define FLUSH_SIZE ((size_t) 5 * 1024 * 1024)

/* These take 16 MB, of which the whole frame would set one bit in 32. */
#define SLOT_BITS 27

#define JSONB_VERSION "\1"

typedef enum Standing
{
	UNSEEN, /* this is the first record of a new work */
	ADDED,	/* an earlier record of this load added the work */
	OLD		/* the store had the work before this load */
} Standing;

typedef struct Pending
{
	Rows rows;
	Placement placement;
	Standing standing;
} Pending;

struct Writer
{
	PGconn *server;
	McBuffer work_columns;
	McBuffer pending;	/* of Pending */
	McBuffer fields;	/* that their rows point into */
	McBuffer envelopes; /* rows that wait for COPY */
	McBuffer copy;
	uint8_t *used_slots; /* a bit for each hash of an id met so far; NULL if the store had works */
	bool is_staging;	 /* the temporary tables exist */
	long arrivals;
	bool added_to_current_release;
	Outcome outcome;
};

/* Begin to write. */
Writer *
writer_new(PGconn *server)
{
	Writer *writer = must_have(calloc(1, sizeof(*writer)));

	writer->server = server;
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
		append_format(&writer->work_columns, "%s%s", i > 0 ? ", " : "", mc_work_column(i));
	if (server_number(server,
					  "SELECT count(*) FROM (SELECT FROM metacan_store.works LIMIT 1) AS one",
					  NO_PARAMETERS) == 0)
		writer->used_slots = must_have(calloc((size_t) 1 << SLOT_BITS >> 3, 1));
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

/* Note an id.  In a first load, the server need not be asked about one whose hash is new. */
static bool
may_be_stored(Writer *writer, const char *id)
{
	const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
	uint64_t slot;
	bool is_used;

	if (writer->used_slots == NULL)
		return true;
	slot = strtoull(id + 1, NULL, 10) * golden_ratio >> (64 - SLOT_BITS);
	is_used = writer->used_slots[slot / 8] >> slot % 8 & 1;
	writer->used_slots[slot / 8] |= 1 << slot % 8;
	return is_used;
}

/* Find out how each record's work stands.  The records are sorted by id. */
static void
find_standings(Writer *writer, Pending *records, size_t count)
{
	McBuffer ids = {0};
	PGresult *stored;

	for (size_t i = 0; i < count; i++)
	{
		const char *id = may_be_stored(writer, records[i].rows.id) ? records[i].rows.id : "NULL";

		if (i > 0 && strcmp(records[i].rows.id, records[i - 1].rows.id) == 0)
			records[i].standing = ADDED;
		append(&ids, i == 0 ? "{" : ",", 1);
		append(&ids, id, strlen(id));
	}
	append(&ids, "}", 1);

	/*
	 * LIMIT keeps this to a probe for each id, whatever the statistics of a growing table say.  No
	 * row is updated before the end, so those that this transaction wrote are those that it added.
	 */
	stored = server_query(writer->server,
						  "SELECT given.position, found.xmin = pg_current_xact_id()::xid "
						  "FROM unnest($1::text[]) WITH ORDINALITY AS given (id, position), "
						  "LATERAL (SELECT xmin FROM metacan_store.works "
						  "WHERE work_id = given.id LIMIT 1) AS found "
						  "WHERE given.id IS NOT NULL",
						  PARAMETERS(ids.data));
	for (int row = 0; row < PQntuples(stored); row++)
	{
		size_t position = strtoul(PQgetvalue(stored, row, 0), NULL, 10);

		if (position >= 1 && position <= count)
			records[position - 1].standing = *PQgetvalue(stored, row, 1) == 't' ? ADDED : OLD;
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
		copy_row(&writer->copy, RANKING_FIELDS + 2);
		append_fields(writer, record->rows.ranking);
		append_fields(writer, record->rows.prediction);
		mc_buffer_integer_field(&writer->copy, record->placement.release_id, 2);
		writer->outcome.predictions_written++;
		writer->added_to_current_release |= record->placement.is_current;
	}
	server_copy(writer->server, "metacan_store.predictions",
				RANKING_COLUMNS ", prediction, release_id", &writer->copy);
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
		if (record->standing == UNSEEN)
			continue;
		copy_row(&writer->copy, MC_WORK_COLUMNS + 2);
		append_fields(writer, record->rows.work);
		append_fields(writer, record->rows.prediction);
		copy_serial_number(&writer->copy, ++writer->arrivals);
	}
	if (writer->copy.length == 0)
		return;
	append_format(&columns, "%s, prediction, arrival", writer->work_columns.data);
	copy_to_temporary(writer, "pg_temp.metacan_arrived", columns.data, &writer->copy);
	server_run(writer->server, "SELECT metacan_store.sift_arrived()", NO_PARAMETERS);
	mc_buffer_free(&columns);
}

/* The server counts distinct works, since their ids would not fit in our memory. */
static void
note_seen(Writer *writer, const Pending *records, size_t count)
{
	for (const Pending *record = records; record < records + count; record++)
	{
		if (record->standing != OLD && record->placement.envelope == 0)
			continue;
		copy_row(&writer->copy, 3);
		mc_buffer_bytes_field(&writer->copy, record->rows.id, strlen(record->rows.id));
		copy_serial_number(&writer->copy, record->placement.envelope);
		mc_buffer_integer_field(&writer->copy, record->standing == OLD, 1);
	}
	copy_to_temporary(writer, "pg_temp.metacan_seen", "work_id, envelope, is_old", &writer->copy);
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
		find_standings(writer, records, count);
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
	PGresult *merged =
		server_query(writer->server, "SELECT * FROM metacan_store.merge_staged()", NO_PARAMETERS);

	outcome->changed = result_number(merged, 0, "changed_works");
	outcome->unchanged = result_number(merged, 0, "old_works") - outcome->changed;
	outcome->edited = result_number(merged, 0, "edited_works");
	outcome->edited_columns = must_have(strdup(result_text(merged, 0, "edited_columns")));
	outcome->works_written += result_number(merged, 0, "works_written");
	outcome->predictions_written += result_number(merged, 0, "predictions_written");
	PQclear(merged);
}

/* Write what is left, and merge. */
Outcome
writer_finish(Writer *writer)
{
	Outcome outcome;

	flush(writer);
	if (writer->added_to_current_release)
		server_run(writer->server, "SELECT metacan_store.note_change()", NO_PARAMETERS);
	if (writer->arrivals > 0)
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
	free(writer->used_slots);
	free(writer);
	return outcome;
}
