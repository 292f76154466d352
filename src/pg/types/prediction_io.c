/* Input, output and casts of type prediction. */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/fmgrprotos.h"

#include "core/prediction/absence.h"
#include "core/prediction/json.h"
#include "core/prediction/wire.h"
#include "pg/errors.h"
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

/* As metacan_require_utf8(), for try_prediction() and soft errors, which must not raise. */
bool
metacan_check_utf8(const char *bytes, size_t length, McError *error)
{
	return GetDatabaseEncoding() == PG_UTF8 ||
		   pg_verify_mbstr(PG_UTF8, bytes, (int) length, true) ||
		   MC_FAIL(error, MC_INVALID, "the text is not UTF-8");
}

static bool
parse(const char *json, size_t length, McPredictionSpace *space, McError *error)
{
	return metacan_check_utf8(json, length, error) &&
		   mc_prediction_from_json(json, length, space, error);
}

/* Raise the reason why text could not be packed, unless it is a record without a prediction. */
static void
raise_unless_absent(const char *json, size_t length, McError *error)
{
	McError ignored;

	if (!metacan_check_utf8(json, length, &ignored) ||
		!mc_prediction_is_absent(json, length, error))
		metacan_raise("prediction", error);
}

/* Pack text or json.  Returns false for a record without a prediction, and raises for a bad one. */
bool
metacan_prediction_from_text(const text *json, McPredictionSpace *space)
{
	McError error;

	if (parse(VARDATA_ANY(json), VARSIZE_ANY_EXHDR(json), space, &error))
		return true;
	raise_unless_absent(VARDATA_ANY(json), VARSIZE_ANY_EXHDR(json), &error);
	return false;
}

/* The same for jsonb. */
bool
metacan_prediction_from_jsonb(Jsonb *jsonb, McPredictionSpace *space)
{
	McError error;
	const char *json;

	if (metacan_pack_jsonb(jsonb, space, &error))
		return true;
	if (VARSIZE(jsonb) > MC_MAX_RECORD_SIZE)
		metacan_raise("prediction", &error);
	json = JsonbToCString(NULL, &jsonb->root, (int) VARSIZE(jsonb));
	raise_unless_absent(json, strlen(json), &error);
	return false;
}

/* Text input: the blob's JSON, or a whole work record. */
Datum
metacan_prediction_in(PG_FUNCTION_ARGS)
{
	const char *json = PG_GETARG_CSTRING(0);
	McPredictionSpace space;
	McError error;

	if (parse(json, strlen(json), &space, &error))
		return metacan_prediction_datum(&space.value);
	metacan_save_error(fcinfo->context, "prediction", &error);
	return (Datum) 0;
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

/* The cast from text and from json, which is stored as text is. */
Datum
metacan_text_to_prediction(PG_FUNCTION_ARGS)
{
	const text *json = PG_GETARG_TEXT_PP(0);
	McPredictionSpace space;
	McError error;

	if (!parse(VARDATA_ANY(json), VARSIZE_ANY_EXHDR(json), &space, &error))
		metacan_raise("prediction", &error);
	return metacan_prediction_datum(&space.value);
}

/* The cast from jsonb. */
Datum
metacan_jsonb_to_prediction(PG_FUNCTION_ARGS)
{
	McPredictionSpace space;
	McError error;

	if (!metacan_pack_jsonb(PG_GETARG_JSONB_P(0), &space, &error))
		metacan_raise("prediction", &error);
	return metacan_prediction_datum(&space.value);
}

/* The cast to jsonb. */
Datum
metacan_prediction_to_jsonb(PG_FUNCTION_ARGS)
{
	return DirectFunctionCall1(
		jsonb_in, CStringGetDatum(metacan_prediction_to_json(PG_GETARG_PREDICTION(0))));
}

/* to_prediction() of text or json. */
Datum
metacan_find_prediction(PG_FUNCTION_ARGS)
{
	McPredictionSpace space;

	if (!metacan_prediction_from_text(PG_GETARG_TEXT_PP(0), &space))
		PG_RETURN_NULL();
	return metacan_prediction_datum(&space.value);
}

/* to_prediction() of jsonb. */
Datum
metacan_find_prediction_jsonb(PG_FUNCTION_ARGS)
{
	McPredictionSpace space;

	if (!metacan_prediction_from_jsonb(PG_GETARG_JSONB_P(0), &space))
		PG_RETURN_NULL();
	return metacan_prediction_datum(&space.value);
}

/* Running out of memory says nothing about the input, so it is an error even here. */
static Datum
null_for_bad_input(FunctionCallInfo fcinfo, const McError *error)
{
	if (error->kind == MC_OUT_OF_MEMORY)
		metacan_raise("prediction", error);
	PG_RETURN_NULL();
}

/* The prediction in text or json, or NULL where input would be refused. */
Datum
metacan_try_prediction(PG_FUNCTION_ARGS)
{
	const text *json = PG_GETARG_TEXT_PP(0);
	McPredictionSpace space;
	McError error;

	if (!parse(VARDATA_ANY(json), VARSIZE_ANY_EXHDR(json), &space, &error))
		return null_for_bad_input(fcinfo, &error);
	return metacan_prediction_datum(&space.value);
}

/* The same for jsonb. */
Datum
metacan_try_prediction_jsonb(PG_FUNCTION_ARGS)
{
	McPredictionSpace space;
	McError error;

	if (!metacan_pack_jsonb(PG_GETARG_JSONB_P(0), &space, &error))
		return null_for_bad_input(fcinfo, &error);
	return metacan_prediction_datum(&space.value);
}
