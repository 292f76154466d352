#include "postgres.h"

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "miscadmin.h"

#include "pg/facts/writer.h"
#include "pg/results.h"

/* A chunk whose values are yet to be written. */
bytea *
fact_new_chunk(const McChunk *chunk)
{
	bytea *data = palloc(VARHDRSZ + mc_chunk_size(chunk));

	SET_VARSIZE(data, VARHDRSZ + mc_chunk_size(chunk));
	mc_write_header(chunk, (uint8 *) VARDATA(data));
	return data;
}

/* Return a chunk, and free it.  NULL says that a stored chunk is to be deleted. */
void
fact_put_chunk(FunctionCallInfo fcinfo, const char *name, int number, bytea *data)
{
	NullableDatum row[] = {metacan_text_or_null(name), metacan_value(Int32GetDatum(number)),
						   metacan_value_if(data != NULL, PointerGetDatum(data))};

	metacan_put_row(fcinfo, row);
	if (data != NULL)
		pfree(data);
	CHECK_FOR_INTERRUPTS();
}

void
fact_put_codes(FunctionCallInfo fcinfo, const char *name, int number, const uint32 *codes,
			   uint32 count)
{
	McChunk chunk = mc_narrowest_chunk(codes, count);
	bytea *data = fact_new_chunk(&chunk);

	mc_write_codes(&chunk, codes, (uint8 *) VARDATA(data));
	fact_put_chunk(fcinfo, name, number, data);
}

void
fact_put_text(FunctionCallInfo fcinfo, const char *name, int number, const StringInfoData *text)
{
	bytea *data = fact_new_chunk(&(McChunk){.count = text->len, .bits = 8});

	memcpy(VARDATA(data) + MC_CHUNK_HEADER, text->data, text->len);
	fact_put_chunk(fcinfo, name, number, data);
}
