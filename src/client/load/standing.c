#include "client/load/standing.h"

/*
 * The records go in pieces of about this size.  The server copies a parameter several times, and
 * for a larger one it would have to fault in fresh memory.  All pieces are sent before any answer
 * is awaited, so a distant server costs one round trip.
 */
#define PIECE_SIZE ((size_t) 256 * 1024)

/* The parameters of the query.  All but the first are arrays, with an element for each record. */
enum
{
	FIELDS,
	IDS,
	POSITIONS,
	STARTS,
	RELEASES,
	PIECE_PARAMETERS
};

/*
 * LIMIT keeps this to a probe for each record.  It is prepared anew for each question, since a plan
 * for a nearly empty table would read all of it.  No row is updated before the end of the load, so
 * those that this transaction wrote are those that it added.
 */
static void
begin_asking(PGconn *server, const char *work_columns)
{
	McBuffer query = {0};

	append_format(
		&query,
		"SELECT given.position, w.xmin = pg_current_xact_id()::xid, "
		"metacan_internal.is_repeat($1, given.start, w.work, p.prediction, p.unknown_keys) "
		"FROM unnest($2::text[], $3::integer[], $4::integer[], $5::smallint[]) "
		"AS given (id, position, start, release_id) "
		"CROSS JOIN LATERAL (SELECT xmin, ROW(%s) AS work FROM metacan_store.works "
		"WHERE work_id = given.id LIMIT 1) AS w "
		"LEFT JOIN LATERAL (SELECT " PREDICTION_COLUMNS " FROM metacan_store.predictions "
		"WHERE work_id = given.id AND release_id = given.release_id LIMIT 1) AS p ON true",
		work_columns);
	if (!PQenterPipelineMode(server) || !PQsendPrepare(server, "", query.data, 0, NULL))
		server_fail(server, NULL);
	mc_buffer_free(&query);
}

static void
add_to_piece(McBuffer *piece, const Question *question, size_t position)
{
	const Pending *record = &question->records[position];
	char mark = piece[FIELDS].length == 0 ? '{' : ',';

	append_format(&piece[IDS], "%c%s", mark, record->rows.id);
	append_format(&piece[POSITIONS], "%c%zu", mark, position);
	append_format(&piece[STARTS], "%c%zu", mark, piece[FIELDS].length);
	append_format(&piece[RELEASES], "%c%d", mark, record->placement.release_id);
	append(&piece[FIELDS], question->fields + record->rows.work.start, record->rows.work.length);
	append(&piece[FIELDS], question->fields + record->rows.prediction.start,
		   record->rows.prediction.length);
}

/* Send a piece, and empty it. */
static void
send_piece(PGconn *server, McBuffer *piece)
{
	const char *values[PIECE_PARAMETERS];
	int lengths[PIECE_PARAMETERS] = {[FIELDS] = (int) piece[FIELDS].length};
	int is_binary[PIECE_PARAMETERS] = {[FIELDS] = true};

	for (int i = 0; i < PIECE_PARAMETERS; i++)
	{
		if (i != FIELDS)
			append(&piece[i], "}", 1);
		values[i] = piece[i].data;
		piece[i].length = 0;
	}
	if (!PQsendQueryPrepared(server, "", PIECE_PARAMETERS, values, lengths, is_binary, 0))
		server_fail(server, NULL);
}

/* Each statement's result is followed by NULL, and the last by the mark of the pipeline's end. */
static void
take_answers(PGconn *server, const Question *question)
{
	PGresult *stored;

	if (!PQpipelineSync(server))
		server_fail(server, NULL);
	while (PQresultStatus(stored = PQgetResult(server)) != PGRES_PIPELINE_SYNC)
	{
		if (PQresultStatus(stored) != PGRES_TUPLES_OK && PQresultStatus(stored) != PGRES_COMMAND_OK)
			server_fail(server, stored);
		for (int row = 0; row < PQntuples(stored); row++)
		{
			size_t position = strtoul(PQgetvalue(stored, row, 0), NULL, 10);

			if (position >= question->count)
				fatal(NULL, "the server compared a record that it was not given");
			question->records[position].standing = *PQgetvalue(stored, row, 1) == 't' ? ADDED : OLD;
			question->records[position].is_repeat = *PQgetvalue(stored, row, 2) == 't';
		}
		PQclear(stored);
		PQclear(PQgetResult(server));
	}
	PQclear(stored);
	if (!PQexitPipelineMode(server))
		server_fail(server, NULL);
}

void
find_standings(PGconn *server, const Question *question)
{
	McBuffer piece[PIECE_PARAMETERS] = {0};

	begin_asking(server, question->work_columns);
	for (size_t i = 0; i < question->count; i++)
	{
		/* In a first load, the server need not be asked about an id whose hash is new. */
		if (question->met_ids == NULL ||
			id_set_may_have(question->met_ids, question->records[i].rows.id, true))
			add_to_piece(piece, question, i);
		if (piece[FIELDS].length >= (i + 1 < question->count ? PIECE_SIZE : 1))
			send_piece(server, piece);
	}
	take_answers(server, question);
	for (int i = 0; i < PIECE_PARAMETERS; i++)
		mc_buffer_free(&piece[i]);
}
