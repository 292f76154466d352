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

/* A reader over a text, or over a copy of it if it has entities to decode. */
static McWordReader
start_reading(const text *value)
{
	const char *start = VARDATA_ANY(value);
	size_t length = VARSIZE_ANY_EXHDR(value);

	metacan_require_utf8(start, length);
	if (memchr(start, '&', length) != NULL)
	{
		char *decoded = palloc(length);

		length = mc_decode_entities(start, length, decoded);
		start = decoded;
	}
	return (McWordReader){.at = start, .end = start + length, .decompose = decompose};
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

/* A semicolon takes a place, so that no phrase runs from one keyword or author into the next. */
static void
read_occurrences(McWordReader *reader, Occurrences *found)
{
	int room = 64;
	int place = 0;
	McWord word;

	*found = (Occurrences){.items = palloc(room * sizeof(Occurrence))};
	initStringInfo(&found->letters);
	while (found->count < MOST_WORDS && mc_next_word(reader, &word))
	{
		uint64 head = 0;

		CHECK_FOR_INTERRUPTS();
		if (found->count == room)
		{
			room *= 2;
			found->items = repalloc(found->items, room * sizeof(Occurrence));
		}
		for (int i = 0; i < (int) sizeof(head); i++)
			head = (head << 8) | (i < word.length ? (unsigned char) word.text[i] : 0);
		place += 1 + word.after_semicolon;
		found->is_partial = place > LAST_PHRASE_PLACE;
		found->items[found->count++] = (Occurrence){head, found->letters.len, word.length,
													found->is_partial ? MAXENTRYPOS - 1 : place};
		appendBinaryStringInfoNT(&found->letters, word.text, word.length);
	}
	sort_occurrences(found->items, found->count, found->letters.data);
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
	McWordReader reader = start_reading(PG_GETARG_TEXT_PP(0));
	Occurrences found;
	TSVector vector;

	read_occurrences(&reader, &found);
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

static void
append_to_query(void *output, const char *text, size_t length)
{
	appendBinaryStringInfo(output, text, (int) length);
}

static Datum
query_of(const text *search)
{
	McWordReader decoded = start_reading(search);
	StringInfoData query;
	TSQuery empty;

	initStringInfo(&query);
	if (!mc_translate_query(decoded.at, decoded.end - decoded.at, decompose, append_to_query,
							&query))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("search has more than %d words", MC_MAX_QUERY_WORDS),
				errhint("Divide it among several calls of matches()."));
	if (query.len > 0)
		return DirectFunctionCall1(tsqueryin, CStringGetDatum(query.data));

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
