/*
 * The two sides of matches(): a text as a tsvector, and a search as a tsquery.  PostgreSQL's own
 * parser is not used, since it depends on the locale and reads "p<0.05 and n>10" as it likes.
 */
#include "postgres.h"

#include "common/unicode_norm.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "tsearch/ts_type.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "core/search/html.h"
#include "core/search/query.h"
#include "pg/errors.h"

PG_FUNCTION_INFO_V1(metacan_search_words);
PG_FUNCTION_INFO_V1(metacan_search_query);

/* Words past this place all get the last place that a tsvector has, where no phrase can reach. */
#define LAST_PHRASE_PLACE 16000

/* Every word that is read is kept until they are sorted, so this bounds the memory. */
#define MOST_WORDS 1000000

typedef struct Occurrence
{
	uint64 head;  /* the word's first bytes, as a number that sorts as they do */
	uint32 start; /* in the letters of its text */
	uint16 length;
	uint16 place;
} Occurrence;

typedef struct Occurrences
{
	StringInfoData letters;
	Occurrence *items;
	int count;
	int room;
	bool is_partial; /* some words have no true place, or were left out */
} Occurrences;

/* The last search that a call site translated.  With a parameter, it is called for every row. */
typedef struct QueryCache
{
	text *search;
	Datum query;
} QueryCache;

static int
decompose(uint32_t code, uint32_t *parts)
{
	const pg_wchar character[] = {code, 0};
	pg_wchar *normal = unicode_normalize(UNICODE_NFKD, character);
	int count = 0;

	CHECK_FOR_INTERRUPTS();
	for (; normal[count] != 0 && count < MC_MAX_DECOMPOSITION; count++)
		parts[count] = normal[count];
	pfree(normal);
	return count;
}

/* The bytes of a text, or a copy of them if it has entities to decode. */
static const char *
decode_entities(const text *value, size_t *length)
{
	const char *start = VARDATA_ANY(value);
	char *decoded;

	*length = VARSIZE_ANY_EXHDR(value);
	metacan_require_utf8(start, *length);
	if (memchr(start, '&', *length) == NULL)
		return start;
	decoded = palloc(*length);
	*length = mc_decode_entities(start, *length, decoded);
	return decoded;
}

static inline int
compare_words(const Occurrence *a, const Occurrence *b, const char *letters)
{
	int order;

	if (a->head != b->head)
		return a->head < b->head ? -1 : 1;
	order = memcmp(letters + a->start, letters + b->start, Min(a->length, b->length));
	return order != 0 ? order : a->length - b->length;
}

static inline int
compare_occurrences(const Occurrence *a, const Occurrence *b, const char *letters)
{
	int order = compare_words(a, b, letters);

	return order != 0 ? order : a->place - b->place;
}

#define ST_SORT sort_occurrences
#define ST_ELEMENT_TYPE Occurrence
#define ST_COMPARE(a, b, letters) compare_occurrences(a, b, letters)
#define ST_COMPARE_ARG_TYPE const char
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static bool
add_occurrence(void *context, const McWord *word)
{
	Occurrences *found = context;
	bool has_place = word->place <= LAST_PHRASE_PLACE;
	uint64 head = 0;

	CHECK_FOR_INTERRUPTS();
	if (found->count == found->room)
	{
		found->room *= 2;
		found->items = repalloc(found->items, found->room * sizeof(Occurrence));
	}
	for (int i = 0; i < (int) sizeof(head); i++)
		head = (head << 8) | (i < word->length ? (unsigned char) word->text[i] : 0);
	found->is_partial |= !has_place;
	found->items[found->count++] = (Occurrence){head, found->letters.len, word->length,
												has_place ? word->place : MAXENTRYPOS - 1};
	appendBinaryStringInfoNT(&found->letters, word->text, word->length);
	return found->count < MOST_WORDS;
}

/*
 * Lay sorted words out as ts_type.h describes.  make_tsvector() would keep only 256 places of a
 * word, and so miss phrases in a long text, and would raise an error where this must not.
 */
static TSVector
make_vector(const Occurrences *found)
{
	const char *letters = found->letters.data;
	const Occurrence *end = found->items + found->count;
	size_t most_bytes = found->letters.len + found->count * (1 + 2 * sizeof(uint16));
	TSVector vector = palloc0(CALCDATASIZE(found->count, most_bytes));
	char *data = (char *) &vector->entries[found->count];
	size_t used = 0;

	for (const Occurrence *item = found->items; item < end && used <= MAXSTRPOS;)
	{
		const Occurrence *first = item;
		WordEntryPosVector *places;

		vector->entries[vector->size++] =
			(WordEntry){.haspos = 1, .len = item->length, .pos = used};
		memcpy(data + used, letters + item->start, item->length);
		used = SHORTALIGN(used + item->length);
		places = (WordEntryPosVector *) (data + used);
		for (; item < end && compare_words(first, item, letters) == 0; item++)
			if (item == first || item->place != item[-1].place)
				places->pos[places->npos++] = item->place;
		used += sizeof(uint16) + places->npos * sizeof(WordEntryPos);
	}
	memmove(STRPTR(vector), data, used);
	SET_VARSIZE(vector, CALCDATASIZE(vector->size, used));
	return vector;
}

/* The words of a text.  No length is an error, since an index must take whatever is stored. */
Datum
metacan_search_words(PG_FUNCTION_ARGS)
{
	size_t length;
	const char *decoded = decode_entities(PG_GETARG_TEXT_PP(0), &length);
	Occurrences found = {.room = 64};
	TSVector vector;

	found.items = palloc(found.room * sizeof(Occurrence));
	initStringInfo(&found.letters);
	mc_visit_words(decoded, length, decompose, add_occurrence, &found);
	sort_occurrences(found.items, found.count, found.letters.data);
	vector = make_vector(&found);
	if (found.is_partial || VARSIZE(vector) > MAXSTRPOS)
		ereport(NOTICE, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("text is too long to be searched in full"),
				errdetail("Phrases are found in its first %d words, and words among a megabyte of "
						  "different ones.",
						  LAST_PHRASE_PLACE));
	pfree(found.items);
	pfree(found.letters.data);
	PG_RETURN_TSVECTOR(vector);
}

static void *
allocate(size_t size)
{
	CHECK_FOR_INTERRUPTS();
	return palloc(size);
}

/* The hint has a line for each reading, which ends with the search to type. */
static void
refuse_search(const McTranslation *refusal)
{
	const McQueryFault *fault = refusal->fault;
	StringInfoData hint;

	initStringInfo(&hint);
	for (int i = 0; i < (int) lengthof(refusal->suggestions); i++)
		if (refusal->suggestions[i] != NULL)
			appendStringInfo(&hint, "%s%s%s for: %s", hint.len > 0 ? "\n" : "",
							 fault->purposes[i] != NULL ? fault->purposes[i] : "",
							 fault->purposes[i] != NULL ? ", search" : "Search",
							 refusal->suggestions[i]);
	if (hint.len == 0 && fault->advice != NULL)
		appendStringInfoString(&hint, fault->advice);

	ereport(ERROR, errcode(fault->is_limit ? ERRCODE_PROGRAM_LIMIT_EXCEEDED : ERRCODE_SYNTAX_ERROR),
			fault->is_limit ? errmsg("%s", fault->message)
							: errmsg("%s: %s", fault->message,
									 mc_excerpt(refusal->culprit, refusal->culprit_length).text),
			fault->detail != NULL ? errdetail("%s", fault->detail) : 0,
			hint.len > 0 ? errhint("%s", hint.data) : 0);
}

static Datum
query_of(const text *search)
{
	size_t length;
	const char *decoded = decode_entities(search, &length);
	McTranslation translation = mc_translate_query(decoded, length, decompose, allocate);
	TSQuery empty;

	if (translation.fault != NULL)
		refuse_search(&translation);
	if (translation.tsquery[0] != '\0')
		return DirectFunctionCall1(tsqueryin, CStringGetDatum(translation.tsquery));

	/* This matches nothing.  tsqueryin() would make it too, but with a notice about lexemes. */
	empty = palloc0(HDRSIZETQ);
	SET_VARSIZE(empty, HDRSIZETQ);
	return TSQueryGetDatum(empty);
}

/* A user's search as a tsquery. */
Datum
metacan_search_query(PG_FUNCTION_ARGS)
{
	text *search = PG_GETARG_TEXT_PP(0);
	QueryCache *cache = fcinfo->flinfo->fn_extra;

	if (cache == NULL ||
		!datum_image_eq(PointerGetDatum(search), PointerGetDatum(cache->search), false, -1))
	{
		Datum query = query_of(search);
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		QueryCache *fresh = palloc(sizeof(QueryCache));

		*fresh =
			(QueryCache){DatumGetTextPCopy(PointerGetDatum(search)), datumCopy(query, false, -1)};
		MemoryContextSwitchTo(caller);
		fcinfo->flinfo->fn_extra = fresh;
		if (cache != NULL)
		{
			pfree(cache->search);
			pfree(DatumGetPointer(cache->query));
			pfree(cache);
		}
		return query;
	}
	return datumCopy(cache->query, false, -1);
}
