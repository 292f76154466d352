/*
 * What a cohort's fingerprint takes from a work, and the comparison of a work with what was taken.
 * A work's metadata comes as the JSON array that metacan_internal.fingerprinted_metadata() gives.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "port/pg_crc32c.h"
#include "utils/builtins.h"

#include "core/prediction/rounding.h"
#include "pg/types/prediction.h"

#define CITED_BY_PLACE 9
#define DIGEST_LENGTH 16

/* No paper has been cited this often, and so many trials take about a second. */
#define MOST_CITATIONS 1000000

PG_FUNCTION_INFO_V1(metacan_column_checksums);
PG_FUNCTION_INFO_V1(metacan_matches_digest);
PG_FUNCTION_INFO_V1(metacan_rounded_score);
PG_FUNCTION_INFO_V1(metacan_rounded_prediction);

/* The comma or bracket that ends an array's item, given the one before it; or the text's end. */
static const char *
end_of_item(const char *before)
{
	const char *c = before;
	bool in_string = false;
	int depth = 0;

	while (*c != '\0' && *++c != '\0')
	{
		if (in_string && *c == '\\')
			c++;
		else if (*c == '"')
			in_string = !in_string;
		else if (in_string)
			continue;
		else if (depth == 0 && (*c == ',' || *c == ']'))
			break;
		else
			depth += (*c == '[') - (*c == ']');
	}
	return c;
}

/*
 * Four bytes for each column, by which a change can be named.  The count of citations is taken as
 * empty: it rises by itself, and a work that is cited once more is the same work.
 */
Datum
metacan_column_checksums(PG_FUNCTION_ARGS)
{
	const char *start = text_to_cstring(PG_GETARG_TEXT_PP(0));
	StringInfoData checksums;

	pq_begintypsend(&checksums);
	for (int place = 0; *start == '[' || *start == ','; place++)
	{
		const char *end = end_of_item(start);
		pg_crc32c checksum;

		INIT_CRC32C(checksum);
		COMP_CRC32C(checksum, start, place == CITED_BY_PLACE ? 0 : end - start);
		FIN_CRC32C(checksum);
		pq_sendint32(&checksums, checksum);
		start = end;
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&checksums));
}

/* Whether the text has this digest, once a count is put in place of its bytes from start to end. */
static bool
has_digest_with(const char *metadata, const char *start, const char *end, const char *count,
				const bytea *digest)
{
	char *trial = psprintf("%.*s, %s%s", (int) (start - metadata), metadata, count, end);
	text *bytes = cstring_to_text(trial);
	bytea *found = DatumGetByteaPP(DirectFunctionCall1(sha256_bytea, PointerGetDatum(bytes)));
	bool is_same = VARSIZE_ANY_EXHDR(digest) == DIGEST_LENGTH &&
				   memcmp(VARDATA_ANY(found), VARDATA_ANY(digest), DIGEST_LENGTH) == 0;

	pfree(trial);
	pfree(bytes);
	pfree(found);
	return is_same;
}

/*
 * Whether a member that has only its digest is unchanged, but for its citations.  The digest covers
 * their count, which was not kept.  So the counts that it is likely to have had are tried, from the
 * present one down to zero, and then up to a little over twice the present one.
 */
Datum
metacan_matches_digest(PG_FUNCTION_ARGS)
{
	const char *metadata = text_to_cstring(PG_GETARG_TEXT_PP(0));
	const bytea *digest = PG_GETARG_BYTEA_PP(1);
	const char *start = metadata;
	const char *end;
	int64 present;

	for (int place = 0; place < CITED_BY_PLACE; place++)
		start = end_of_item(start);
	if (*start != ',')
		PG_RETURN_BOOL(false);
	end = end_of_item(start);
	present = (int32) strtol(start + 1, NULL, 10);

	for (int64 tried = 0; tried <= Min(2 * llabs(present) + 100, MOST_CITATIONS); tried++)
	{
		char count[MAXINT8LEN + 1];

		CHECK_FOR_INTERRUPTS();
		pg_lltoa(tried <= llabs(present) ? present - tried : tried, count);
		if (has_digest_with(metadata, start, end, count, digest))
			PG_RETURN_BOOL(true);
	}
	PG_RETURN_BOOL(has_digest_with(metadata, start, end, "null", digest));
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
