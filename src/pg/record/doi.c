#include "postgres.h"

#include "utils/builtins.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "core/record/doi.h"

PG_FUNCTION_INFO_V1(metacan_normal_doi);

/* A DOI as the store has it; NULL if the text is no DOI. */
Datum
metacan_normal_doi(PG_FUNCTION_ARGS)
{
	const text *given = PG_GETARG_TEXT_PP(0);
	char *doi = palloc(VARSIZE_ANY_EXHDR(given));
	size_t length = mc_normal_doi(VARDATA_ANY(given), VARSIZE_ANY_EXHDR(given), doi);

	if (length == 0)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text_with_len(doi, (int) length));
}
