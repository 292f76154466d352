/* What a cohort records: the statement that defined it, and the content that it fingerprints. */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "parser/scansup.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"

#include "core/prediction/rounding.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_current_statement);
PG_FUNCTION_INFO_V1(metacan_rounded_score);
PG_FUNCTION_INFO_V1(metacan_rounded_prediction);

/*
 * Like current_query(), but without the other statements that the client sent in the same message.
 * Every reader sees a definition, and those statements are none of their business.
 */
Datum
metacan_current_statement(PG_FUNCTION_ARGS)
{
	const PlannedStmt *statement = ActivePortal != NULL ? PortalGetPrimaryStmt(ActivePortal) : NULL;
	const char *start;
	size_t length;

	if (statement == NULL || ActivePortal->sourceText == NULL)
		PG_RETURN_NULL();

	start = ActivePortal->sourceText;
	length = strlen(start);
	if (statement->stmt_location >= 0 && (size_t) statement->stmt_location <= length)
	{
		start += statement->stmt_location;
		length -= statement->stmt_location;
		if (statement->stmt_len > 0)
			length = Min(length, (size_t) statement->stmt_len);
	}
	for (; length > 0 && scanner_isspace(start[0]); length--)
		start++;
	while (length > 0 && scanner_isspace(start[length - 1]))
		length--;
	PG_RETURN_TEXT_P(cstring_to_text_with_len(start, (int) length));
}

/* A score with seven digits.  A number too large to be one is left as it is. */
Datum
metacan_rounded_score(PG_FUNCTION_ARGS)
{
	double score = PG_GETARG_FLOAT8(0);

	PG_RETURN_FLOAT8(fabs(score) < FLT_MAX ? mc_round_score((float) score) : score);
}

/* A prediction whose scores have seven digits. */
Datum
metacan_rounded_prediction(PG_FUNCTION_ARGS)
{
	Datum copy = metacan_prediction_datum(PG_GETARG_PREDICTION(0));

	mc_round_scores((McPrediction *) DatumGetPointer(copy));
	return copy;
}
