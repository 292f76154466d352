#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "core/record/name_list.h"

PG_FUNCTION_INFO_V1(metacan_list_items);

/* The names in a list, without any that is empty. */
Datum
metacan_list_items(PG_FUNCTION_ARGS)
{
	const text *list = PG_GETARG_TEXT_PP(0);
	const char *names = VARDATA_ANY(list);
	size_t size = VARSIZE_ANY_EXHDR(list);
	ArrayBuildState *items = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	size_t length;

	for (size_t at = 0; at < size; at += length + MC_NAME_SEPARATOR_LENGTH)
	{
		CHECK_FOR_INTERRUPTS();
		length = mc_first_name_length(names + at, size - at);
		if (length > 0)
			accumArrayResult(items,
							 PointerGetDatum(cstring_to_text_with_len(names + at, (int) length)),
							 false, TEXTOID, CurrentMemoryContext);
	}
	return makeArrayResult(items, CurrentMemoryContext);
}
