/*
 * amend_facts(): brings some works up to date.  Their stored rows are listed as dead, and those
 * that a query now gives for them are appended.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "pg/facts/build.h"
#include "pg/facts/cursor.h"
#include "pg/facts/dictionary.h"
#include "pg/facts/writer.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_amend_facts);

typedef struct Amendment
{
	FunctionCallInfo fcinfo;
	FactReader *reader;
	FactCursor *cursor;
	FactDictionary *ids;				/* of the works that are written anew */
	bool is_dying[MC_MAX_STRIPE_WORKS]; /* of each work of the stripe in hand */
} Amendment;

/*
 * A scan pays for each stripe, and most refreshes add a small one.  So the last stripes are written
 * anew with it, as long as each is at most twice what has been gathered.  That leaves few small
 * stripes, and rewrites each work only a few times.  Returns the first stripe to be absorbed.
 */
static int
first_absorbed(const FactLayout *layout, uint64 works)
{
	int first = layout->count;

	for (; first > 0; first--)
	{
		uint32 live = fact_live_rows(&layout->stripes[first - 1], GRAIN_WORK);

		if (live > 2 * works || works + live > MC_MAX_STRIPE_WORKS)
			break;
		works += live;
	}
	return first;
}

/* Find which works of a stripe are written anew.  Returns whether any is. */
static bool
find_dying(Amendment *amendment, const FactStripe *stripe, bool is_absorbed)
{
	const char *name = fact_column(FACT_WORK_ID)->name;
	int number = (int) stripe->number;
	struct varlena *data = fact_fetch(&amendment->reader->chunks, name, number, true);
	McChunk chunk = fact_read_header(data, name, number);
	bool any = false;
	McError error;
	McSpan id;

	if (!mc_check_ids(&chunk, stripe->rows[GRAIN_WORK], &error))
		fact_damaged(name, number, &error);
	for (size_t work = 0; work < chunk.count; work++)
	{
		if (!mc_read_id(chunk.values + work * (chunk.bits / 8), chunk.bits, &id, &error))
			fact_damaged(name, number, &error);
		if (is_absorbed)
			fact_dictionary_define(amendment->ids, id.text, (int) id.length);
		any |= amendment->is_dying[work] =
			is_absorbed || fact_dictionary_has(amendment->ids, id.text, (int) id.length);
	}
	pfree(data);
	return any;
}

/* List the rows of the dying works at one grain, and add them to the dead. */
static void
bury(Amendment *amendment, int place, FactStripe *stripe, FactGrain grain)
{
	FactCursor *cursor = amendment->cursor;
	int earlier = (int) stripe->dead[grain];
	uint32 *dead = palloc(stripe->rows[grain] * sizeof(uint32));
	uint32 *died = palloc(stripe->rows[grain] * sizeof(uint32));
	uint32 dead_count = 0;
	uint32 died_count = 0;

	cursor->grain = grain;
	fact_cursor_seek(cursor, place);
	while (fact_cursor_next_in_stripe(cursor))
	{
		const uint32 *works = fact_cursor_works(cursor);

		for (int i = 0; i < cursor->count; i++)
			if (cursor->is_masked && !cursor->mask[i])
				dead[dead_count++] = cursor->first + i;
			else if (amendment->is_dying[works != NULL ? works[i] : cursor->first + i])
				dead[dead_count++] = died[died_count++] = cursor->first + i;
	}
	if (died_count > 0)
	{
		fact_put_codes(amendment->fcinfo, fact_dead_name(grain), (int) stripe->number, dead,
					   dead_count);
		fact_put_codes(amendment->fcinfo, fact_died_name(grain), (int) stripe->number, died,
					   died_count);
		stripe->dead[grain] = earlier + died_count;
		stripe->died[grain] = died_count;
	}
	pfree(dead);
	pfree(died);
}

static void
delete_stripe(FunctionCallInfo fcinfo, int number)
{
	for (int column = 0; column < FACT_IS_REMOVED; column++)
	{
		fact_put_chunk(fcinfo, fact_chunk_name(column, GRAIN_WORK), number, NULL);
		if (fact_is_copied(column, GRAIN_CATEGORY))
			fact_put_chunk(fcinfo, fact_chunk_name(column, GRAIN_CATEGORY), number, NULL);
	}
	for (int grain = 0; grain < FACT_GRAINS; grain++)
	{
		fact_put_chunk(fcinfo, fact_dead_name(grain), number, NULL);
		fact_put_chunk(fcinfo, fact_died_name(grain), number, NULL);
	}
}

/*
 * The layout with the changed works dead.  A stripe that dies whole stays until the next refresh,
 * since the summaries have yet to subtract its rows.
 */
static FactLayout
bury_all(Amendment *amendment)
{
	const FactLayout *before = &amendment->reader->layout;
	int absorbed = first_absorbed(before, list_length(fact_dictionary_values(amendment->ids)));
	FactLayout after = *before;

	after.stripes = palloc(before->count * sizeof(FactStripe));
	after.count = 0;
	for (int place = 0; place < before->count; place++)
	{
		FactStripe stripe = before->stripes[place];

		if (fact_live_rows(&stripe, GRAIN_WORK) == 0)
		{
			delete_stripe(amendment->fcinfo, (int) stripe.number);
			continue;
		}
		stripe.is_new = false;
		memset(stripe.died, 0, sizeof(stripe.died));
		if (find_dying(amendment, &stripe, place >= absorbed))
			for (int grain = 0; grain < FACT_GRAINS; grain++)
				bury(amendment, place, &stripe, grain);
		after.stripes[after.count++] = stripe;
	}
	return after;
}

static ParamListInfo
ids_as_parameter(const FactDictionary *ids)
{
	ArrayBuildState *array = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	ParamListInfo parameters = makeParamList(1);
	ListCell *cell;

	foreach (cell, fact_dictionary_values(ids))
	{
		const FactValue *id = lfirst(cell);

		accumArrayResult(array, PointerGetDatum(cstring_to_text_with_len(id->bytes, id->length)),
						 false, TEXTOID, CurrentMemoryContext);
	}
	parameters->params[0] = (ParamExternData){.value = makeArrayResult(array, CurrentMemoryContext),
											  .pflags = PARAM_FLAG_CONST,
											  .ptype = TEXTARRAYOID};
	return parameters;
}

/* The chunks to store, and those to delete, for the works whose ids the query takes as $1. */
Datum
metacan_amend_facts(PG_FUNCTION_ARGS)
{
	Amendment *amendment = palloc0(sizeof(Amendment));
	ArrayIterator ids = array_create_iterator(PG_GETARG_ARRAYTYPE_P(2), 0, NULL);
	Relation table = table_open(PG_GETARG_OID(1), AccessShareLock);
	FactLayout layout;
	bool isnull;
	Datum id;

	if (pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, RelationGetRelationName(table));
	if (table->rd_rel->relkind != RELKIND_FOREIGN_TABLE || fact_table_shows_changes(table->rd_id))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a table of facts", RelationGetRelationName(table))));

	metacan_begin_rows(fcinfo);
	amendment->fcinfo = fcinfo;
	amendment->reader = fact_reader_open(table, GetActiveSnapshot());
	amendment->cursor = fact_cursor_create(amendment->reader, GRAIN_WORK);
	amendment->ids = fact_dictionary_create(NULL);
	while (array_iterate(ids, &id, &isnull))
		if (!isnull)
			fact_dictionary_define(amendment->ids, VARDATA_ANY(DatumGetPointer(id)),
								   VARSIZE_ANY_EXHDR(DatumGetPointer(id)));

	layout = bury_all(amendment);
	fact_encode_query(fcinfo, text_to_cstring(PG_GETARG_TEXT_PP(0)),
					  ids_as_parameter(amendment->ids), MC_MAX_STRIPE_WORKS, &layout,
					  amendment->reader);
	fact_reader_close(amendment->reader);
	table_close(table, NoLock);
	return (Datum) 0;
}
