/* The ways into type prediction, and out of it. */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/fmgrprotos.h"

#include "core/json/parse.h"
#include "core/prediction/wire.h"
#include "core/record/blob_reader.h"
#include "pg/record/jsonb_node.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_prediction_in);
PG_FUNCTION_INFO_V1(metacan_prediction_out);
PG_FUNCTION_INFO_V1(metacan_prediction_recv);
PG_FUNCTION_INFO_V1(metacan_prediction_send);
PG_FUNCTION_INFO_V1(metacan_text_to_prediction);
PG_FUNCTION_INFO_V1(metacan_jsonb_to_prediction);
PG_FUNCTION_INFO_V1(metacan_prediction_to_jsonb);
PG_FUNCTION_INFO_V1(metacan_find_prediction);
PG_FUNCTION_INFO_V1(metacan_find_prediction_jsonb);
PG_FUNCTION_INFO_V1(metacan_try_prediction);
PG_FUNCTION_INFO_V1(metacan_try_prediction_jsonb);

/* All ways in read a blob alike, and differ only in what they make of the result. */
typedef enum Way
{
	CAST, /* refuses an unknown key, which the value cannot hold, and a record without a blob */
	FIND, /* passes over the first, and gives NULL for the second */
	TRY	  /* gives NULL for bad input too */
} Way;

/* An error of the server's would not free an arena, so one serves the whole session. */
static McArena arena;

/* Copy what core packed into a value of the type. */
Datum
metacan_prediction_datum(const McPrediction *prediction)
{
	size_t size = mc_prediction_size(prediction);
	void *copy = palloc(size);

	memcpy(copy, prediction, size);
	SET_VARSIZE(copy, size);
	return PointerGetDatum(copy);
}

static bool
fits_the_type(const McBlob *blob, McError *error)
{
	if (blob->prediction == NULL)
	{
		mc_set_error(error, MC_INVALID, "\"prediction\" is null, expected an object");
		return MC_HINT(error,
					   "Some works have no prediction; to_prediction() gives NULL for them.");
	}
	if (blob->unknown.first == NULL)
		return true;
	mc_set_error(error, MC_INVALID, "unknown key \"%s\"", mc_node_key(blob->unknown.first).text);
	return MC_HINT(error, "The type cannot hold it; to_prediction() passes over such keys.");
}

/* Pack a value, which is NULL if its source has set the error.  The context is for soft errors. */
static const McPrediction *
pack(McNode *value, Way way, Node *context, McError *error)
{
	McBlob blob = {0};
	bool good = value != NULL && mc_find_blob(&arena, value, &blob, error) &&
				(way != CAST || fits_the_type(&blob, error));
	Datum copy = good && blob.prediction != NULL ? metacan_prediction_datum(blob.prediction) : 0;

	mc_arena_reset(&arena);

	/* Running out of memory says nothing about the input, so it is an error even in a try. */
	if (!good && (way != TRY || error->kind == MC_OUT_OF_MEMORY))
		metacan_save_error(context, "prediction", error);
	return (const McPrediction *) DatumGetPointer(copy);
}

static const McPrediction *
pack_string(const char *json, size_t length, Way way, Node *context)
{
	McError error;

	/* A table from a spreadsheet has empty text where a work has no prediction. */
	if (length == 0 && way != CAST)
		return NULL;
	mc_arena_reset(&arena);
	return pack(metacan_check_utf8(json, length, &error)
					? mc_node_from_json(&arena, json, length, &error)
					: NULL,
				way, context, &error);
}

/* Type json is stored as text is. */
static const McPrediction *
pack_text(const text *json, Way way)
{
	return pack_string(VARDATA_ANY(json), VARSIZE_ANY_EXHDR(json), way, NULL);
}

static const McPrediction *
pack_jsonb(Jsonb *jsonb, Way way)
{
	JsonbValue root;
	McError error;

	if (!JsonbExtractScalar(&jsonb->root, &root))
		JsonbToJsonbValue(jsonb, &root);
	mc_arena_reset(&arena);
	return pack(metacan_node_from_jsonb(&arena, &root, &error), way, NULL, &error);
}

static Datum
result(FunctionCallInfo fcinfo, const McPrediction *prediction)
{
	fcinfo->isnull = prediction == NULL;
	return PointerGetDatum(prediction);
}

/* As to_prediction() reads text or json, so NULL for a record without a prediction. */
const McPrediction *
metacan_prediction_from_text(const text *json)
{
	return pack_text(json, FIND);
}

/* The same for jsonb. */
const McPrediction *
metacan_prediction_from_jsonb(Jsonb *jsonb)
{
	return pack_jsonb(jsonb, FIND);
}

/* Text input: the blob's JSON, or a whole work record. */
Datum
metacan_prediction_in(PG_FUNCTION_ARGS)
{
	const char *json = PG_GETARG_CSTRING(0);

	PG_RETURN_POINTER(pack_string(json, strlen(json), CAST, fcinfo->context));
}

/* The cast from text and from json. */
Datum
metacan_text_to_prediction(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_text(PG_GETARG_TEXT_PP(0), CAST));
}

/* The cast from jsonb. */
Datum
metacan_jsonb_to_prediction(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_jsonb(PG_GETARG_JSONB_P(0), CAST));
}

/* to_prediction() of text or json. */
Datum
metacan_find_prediction(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_text(PG_GETARG_TEXT_PP(0), FIND));
}

/* to_prediction() of jsonb. */
Datum
metacan_find_prediction_jsonb(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_jsonb(PG_GETARG_JSONB_P(0), FIND));
}

/* try_prediction() of text or json. */
Datum
metacan_try_prediction(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_text(PG_GETARG_TEXT_PP(0), TRY));
}

/* try_prediction() of jsonb. */
Datum
metacan_try_prediction_jsonb(PG_FUNCTION_ARGS)
{
	return result(fcinfo, pack_jsonb(PG_GETARG_JSONB_P(0), TRY));
}

/* Text output: the blob's JSON. */
Datum
metacan_prediction_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(metacan_prediction_to_json(PG_GETARG_PREDICTION(0)));
}

/* Binary input. */
Datum
metacan_prediction_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int length = message->len - message->cursor;
	McPredictionSpace space;
	McError error;

	if (!mc_prediction_from_wire(pq_getmsgbytes(message, length), length, &space, &error))
		ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
						errmsg("invalid prediction: %s", error.message),
						error.hint[0] != '\0' ? errhint("%s", error.hint) : 0));

	for (int which = 0; which < MC_NAMES; which++)
	{
		const char *name = mc_prediction_name(&space.value, which);

		if (space.value.name_codes[which] == MC_SPELT_OUT)
			pg_verify_mbstr(PG_UTF8, name, (int) strlen(name), false);
	}
	return metacan_prediction_datum(&space.value);
}

/* Binary output. */
Datum
metacan_prediction_send(PG_FUNCTION_ARGS)
{
	bytea *wire = palloc(VARHDRSZ + MC_MAX_PREDICTION_SIZE);

	SET_VARSIZE(wire, VARHDRSZ + mc_prediction_to_wire(PG_GETARG_PREDICTION(0), VARDATA(wire)));
	PG_RETURN_BYTEA_P(wire);
}

/* The cast to jsonb. */
Datum
metacan_prediction_to_jsonb(PG_FUNCTION_ARGS)
{
	return DirectFunctionCall1(
		jsonb_in, CStringGetDatum(metacan_prediction_to_json(PG_GETARG_PREDICTION(0))));
}
