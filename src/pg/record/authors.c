/* The stored authors of a work, in any form of core/record/authors.h: their names, and their merge.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"

#include "core/record/cell.h"
#include "core/record/name_list.h"
#include "core/search/html.h"
#include "core/util/spelling.h"
#include "pg/record/authors.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_byline);
PG_FUNCTION_INFO_V1(metacan_authors);

/* A page of OpenAlex's has only so many of a work's authors. */
#define MOST_ON_A_PAGE 100

typedef struct Author
{
	const char *name;
	NullableDatum is_ca;
	JsonbValue *item; /* as a list has it; NULL in a byline */

	/* These serve the merge. */
	const char *plain_name;
	int position;
	const struct Author *namesake; /* in the stored list */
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
add_author(List *authors, const char *name, JsonbValue *item)
{
	const JsonbValue *is_ca = item != NULL ? member_of(item, "is_ca") : NULL;
	bool is_known = is_ca != NULL && is_ca->type == jbvBool;
	Author *author;

	CHECK_FOR_INTERRUPTS();
	if (name == NULL || name[0] == '\0')
		return authors;
	author = palloc(sizeof(Author));
	*author =
		(Author){.name = name,
				 .is_ca = metacan_value_if(is_known, BoolGetDatum(is_known && is_ca->val.boolean)),
				 .item = item,
				 .position = list_length(authors)};
	return lappend(authors, author);
}

/* The text of a byline; NULL for a list. */
static const char *
text_of(Jsonb *authors)
{
	return JB_ROOT_IS_SCALAR(authors) ? string_of(getIthJsonbValueFromContainer(&authors->root, 0))
									  : NULL;
}

static List *
authors_in(Jsonb *stored)
{
	const char *byline = text_of(stored);
	size_t size = byline != NULL ? strlen(byline) : 0;
	List *authors = NIL;

	for (size_t at = 0, length; at < size; at += length + MC_NAME_SEPARATOR_LENGTH)
	{
		length = mc_first_name_length(byline + at, size - at);
		authors = add_author(authors, pnstrdup(byline + at, length), NULL);
	}
	for (uint32 i = 0; byline == NULL && JB_ROOT_IS_ARRAY(stored) && i < JB_ROOT_COUNT(stored); i++)
	{
		JsonbValue *item = getIthJsonbValueFromContainer(&stored->root, i);

		authors = add_author(
			authors, string_of(item->type == jbvString ? item : member_of(item, "name")), item);
	}
	return authors;
}

static char *
byline_of(List *authors)
{
	StringInfoData byline;
	ListCell *cell;

	initStringInfo(&byline);
	foreach (cell, authors)
	{
		appendStringInfoString(&byline, byline.len > 0 ? MC_NAME_SEPARATOR : "");
		appendStringInfoString(&byline, ((const Author *) lfirst(cell))->name);
	}
	return byline.data;
}

/* A name as it is compared: with its entities decoded, and with plain spaces for no-break ones. */
static const char *
plain_text(const char *text)
{
	size_t length = strlen(text);
	size_t kept = 0;
	char *plain;

	length = mc_cell_trim(&text, length);
	plain = palloc(length + 1);
	length = mc_decode_entities(text, length, plain);
	for (size_t i = 0; i < length; i++)
	{
		bool is_no_break_space = plain[i] == '\xC2' && i + 1 < length && plain[i + 1] == '\xA0';

		plain[kept++] = (char) (is_no_break_space ? ' ' : plain[i]);
		i += is_no_break_space;
	}
	plain[kept] = '\0';
	return plain;
}

static int
compare_authors(const ListCell *a, const ListCell *b)
{
	const Author *left = lfirst(a);
	const Author *right = lfirst(b);
	int order = strcmp(left->plain_name, right->plain_name);

	return order != 0 ? order : left->position - right->position;
}

static List *
sorted_by_name(List *authors)
{
	List *sorted = list_copy(authors);
	ListCell *cell;

	foreach (cell, sorted)
		((Author *) lfirst(cell))->plain_name = plain_text(((Author *) lfirst(cell))->name);
	list_sort(sorted, compare_authors);
	return sorted;
}

/* Pair the authors that have one name, in their order.  True if any was stored as an object. */
static bool
find_namesakes(List *stored, List *arrived)
{
	List *earlier = sorted_by_name(stored);
	List *later = sorted_by_name(arrived);
	bool has_object = false;

	for (int i = 0, j = 0; i < list_length(earlier) && j < list_length(later);)
	{
		const Author *old = list_nth(earlier, i);
		Author *new = list_nth(later, j);
		int order = strcmp(old->plain_name, new->plain_name);

		if (order == 0)
		{
			new->namesake = old;
			has_object |= old->item != NULL && old->item->type == jbvBinary;
		}
		i += order <= 0;
		j += order >= 0;
	}
	return has_object;
}

/* Push an object's members.  Of an author who arrives again, a null or the name says nothing new.
 */
static void
push_members(JsonbParseState **state, const JsonbValue *item, bool is_repeated)
{
	JsonbIterator *iterator = JsonbIteratorInit(item->val.binary.data);
	JsonbValue key;
	JsonbValue value;

	JsonbIteratorNext(&iterator, &key, true);
	while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
	{
		JsonbIteratorNext(&iterator, &value, true);
		if (is_repeated && (value.type == jbvNull ||
							mc_word_equals(key.val.string.val, key.val.string.len, "name")))
			continue;
		pushJsonbValue(state, WJB_KEY, &key);
		pushJsonbValue(state, WJB_VALUE, &value);
	}
}

static void
push_author(JsonbParseState **state, const Author *author)
{
	const JsonbValue *earlier = author->namesake != NULL ? author->namesake->item : NULL;
	JsonbValue name = {.type = jbvString,
					   .val.string = {(int) strlen(author->name), (char *) author->name}};

	CHECK_FOR_INTERRUPTS();
	if (earlier == NULL || earlier->type != jbvBinary)
	{
		pushJsonbValue(state, WJB_ELEM, author->item != NULL ? author->item : &name);
		return;
	}
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	push_members(state, earlier, false);
	if (author->item != NULL && author->item->type == jbvBinary)
		push_members(state, author->item, true);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static bool
continues_word(char character)
{
	return character == '-' ||
		   (mc_small_letter(character) >= 'a' && mc_small_letter(character) <= 'z');
}

/* Whether a text has a name and more besides.  "Lin" and "Li-Wong" do not have "Li". */
static bool
has_name_and_more(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = text; length > 0 && (at = strstr(at, name)) != NULL; at += length)
		if ((at == text || !continues_word(at[-1])) && !continues_word(at[length]))
			return at > text || at[length] != '\0';
	return false;
}

/* Whether a byline is the stored names again, or names that are joined in a way that we cannot
 * split. */
static bool
is_lesser_byline(const char *byline, List *arrived, List *stored)
{
	return mc_cell_is_spoilt(byline, strlen(byline)) ||
		   strcmp(plain_text(byline), plain_text(byline_of(stored))) == 0 ||
		   (list_length(arrived) == 1 && list_length(stored) > 1 &&
			has_name_and_more(plain_text(byline), plain_text(((Author *) linitial(stored))->name)));
}

/* The later authors say who wrote the work, and each keeps what only the stored ones knew of them.
 */
Jsonb *
metacan_merge_authors(Jsonb *stored, Jsonb *patch)
{
	List *earlier = authors_in(stored);
	List *later = authors_in(patch);
	const char *byline = text_of(patch);
	JsonbParseState *state = NULL;
	ListCell *cell;

	if (earlier == NIL || JB_ROOT_COUNT(patch) == 0 ||
		datum_image_eq(JsonbPGetDatum(stored), JsonbPGetDatum(patch), false, -1))
		return patch;
	if (later == NIL || (byline != NULL && is_lesser_byline(byline, later, earlier)) ||
		(JB_ROOT_COUNT(patch) == MOST_ON_A_PAGE && list_length(earlier) > MOST_ON_A_PAGE))
		return stored;
	if (!find_namesakes(earlier, later))
		return patch;

	pushJsonbValue(&state, WJB_BEGIN_ARRAY, NULL);
	foreach (cell, later)
		push_author(&state, lfirst(cell));
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_ARRAY, NULL));
}

/* The names joined by "; ", or NULL if there are none. */
Datum
metacan_byline(PG_FUNCTION_ARGS)
{
	const char *byline = byline_of(authors_in(PG_GETARG_JSONB_P(0)));

	return metacan_return_text(fcinfo, byline[0] != '\0' ? byline : NULL);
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
