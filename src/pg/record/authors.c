/*
 * A work's authors, which are stored as they came.  The publisher gives a list of {name, is_ca}.  A
 * list of names, or one text of names joined by "; ", is what other tools make of that.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_byline);
PG_FUNCTION_INFO_V1(metacan_authors);

#define SEPARATOR "; "

typedef struct Author
{
	const char *name;
	NullableDatum is_ca;
} Author;

static const JsonbValue *
member_of(const JsonbValue *node, const char *key)
{
	if (node->type != jbvBinary || !JsonContainerIsObject(node->val.binary.data))
		return NULL;
	return getKeyJsonValueFromContainer(node->val.binary.data, key, (int) strlen(key), NULL);
}

static char *
string_of(const JsonbValue *node)
{
	return node != NULL && node->type == jbvString
			   ? pnstrdup(node->val.string.val, node->val.string.len)
			   : NULL;
}

/* Append an author, unless the name is missing. */
static List *
add_author(List *authors, const char *name, const JsonbValue *is_ca)
{
	bool is_known = is_ca != NULL && is_ca->type == jbvBool;
	Author *author;

	CHECK_FOR_INTERRUPTS();
	if (name == NULL || name[0] == '\0')
		return authors;
	author = palloc(sizeof(Author));
	*author =
		(Author){name, metacan_value_if(is_known, BoolGetDatum(is_known && is_ca->val.boolean))};
	return lappend(authors, author);
}

static List *
authors_in(Jsonb *stored)
{
	List *authors = NIL;

	if (JB_ROOT_IS_SCALAR(stored))
	{
		char *name = string_of(getIthJsonbValueFromContainer(&stored->root, 0));
		char *end;

		while (name != NULL && (end = strstr(name, SEPARATOR)) != NULL)
		{
			*end = '\0';
			authors = add_author(authors, name, NULL);
			name = end + strlen(SEPARATOR);
		}
		return add_author(authors, name, NULL);
	}
	for (uint32 i = 0; JB_ROOT_IS_ARRAY(stored) && i < JB_ROOT_COUNT(stored); i++)
	{
		const JsonbValue *item = getIthJsonbValueFromContainer(&stored->root, i);

		authors =
			add_author(authors, string_of(item->type == jbvString ? item : member_of(item, "name")),
					   member_of(item, "is_ca"));
	}
	return authors;
}

/* The names joined by "; ", or NULL if there are none. */
Datum
metacan_byline(PG_FUNCTION_ARGS)
{
	List *authors = authors_in(PG_GETARG_JSONB_P(0));
	StringInfoData byline;
	ListCell *cell;

	initStringInfo(&byline);
	foreach (cell, authors)
	{
		appendStringInfoString(&byline, byline.len > 0 ? SEPARATOR : "");
		appendStringInfoString(&byline, ((const Author *) lfirst(cell))->name);
	}
	return metacan_return_text(fcinfo, byline.len > 0 ? byline.data : NULL);
}

/* A row (author, is_ca, ordinal) for each name. */
Datum
metacan_authors(PG_FUNCTION_ARGS)
{
	List *authors = authors_in(PG_GETARG_JSONB_P(0));
	ListCell *cell;

	metacan_begin_rows(fcinfo);
	foreach (cell, authors)
	{
		const Author *author = lfirst(cell);
		NullableDatum row[] = {metacan_text_or_null(author->name), author->is_ca,
							   metacan_value(Int32GetDatum(foreach_current_index(cell) + 1))};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}
