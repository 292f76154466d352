/* Type labelset, and the operators that test a prediction against one. */
#include "postgres.h"

#include "libpq/pqformat.h"

#include "pg/errors.h"
#include "pg/types/labelset.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_labelset_in);
PG_FUNCTION_INFO_V1(metacan_labelset_out);
PG_FUNCTION_INFO_V1(metacan_labelset_recv);
PG_FUNCTION_INFO_V1(metacan_text_to_labelset);
PG_FUNCTION_INFO_V1(metacan_has_consensus);
PG_FUNCTION_INFO_V1(metacan_has_candidate);

static Datum
parse(const char *labels, size_t length, Node *context)
{
	McLabelSet set;
	McError error;

	if (!mc_parse_labelset(labels, length, &set, &error))
		metacan_save_error(context, NULL, &error);
	return Int64GetDatum((int64) set);
}

/* Text input: labels separated by commas. */
Datum
metacan_labelset_in(PG_FUNCTION_ARGS)
{
	return parse(PG_GETARG_CSTRING(0), strlen(PG_GETARG_CSTRING(0)), fcinfo->context);
}

/* The cast from text. */
Datum
metacan_text_to_labelset(PG_FUNCTION_ARGS)
{
	const text *labels = PG_GETARG_TEXT_PP(0);

	return parse(VARDATA_ANY(labels), VARSIZE_ANY_EXHDR(labels), NULL);
}

/* Text output, in vocabulary order. */
Datum
metacan_labelset_out(PG_FUNCTION_ARGS)
{
	StringInfoData labels;

	initStringInfo(&labels);
	for (int label = 0; label < MC_LABELS; label++)
		if (PG_GETARG_LABELSET(0) & MC_LABEL_BIT(label))
			appendStringInfo(&labels, "%s%s", labels.len > 0 ? ", " : "",
							 mc_spell_label(label).text);
	PG_RETURN_CSTRING(labels.data);
}

/* Binary input: the bits, as a bigint. */
Datum
metacan_labelset_recv(PG_FUNCTION_ARGS)
{
	int64 set = pq_getmsgint64((StringInfo) PG_GETARG_POINTER(0));

	if (((McLabelSet) set & ~MC_ALL_LABELS) != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
						errmsg("invalid label set: a bit beyond the %d labels is set", MC_LABELS)));
	PG_RETURN_INT64(set);
}

/* prediction @> labelset */
Datum
metacan_has_consensus(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL((PG_GETARG_LABELSET(1) & ~mc_consensus_labels(PG_GETARG_PREDICTION(0))) == 0);
}

/* prediction @~ labelset */
Datum
metacan_has_candidate(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL((PG_GETARG_LABELSET(1) & ~mc_candidate_labels(PG_GETARG_PREDICTION(0))) == 0);
}
