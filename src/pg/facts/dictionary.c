/*
 * A look-up in a large dictionary spends most of its time waiting for memory, first for the entry
 * and then for its value.  So look-ups are queued, and the processor fetches for all at once.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"

#include "core/facts/chunk.h"
#include "pg/facts/dictionary.h"

/* A dictionary with fewer values stays in the cache, and gains nothing from the queue. */
#define LARGE_DICTIONARY 256

#define QUEUE_LENGTH 32

typedef struct Entry
{
	McSpan key;
	FactValue *value;
	uint32 hash;
	char status;
} Entry;

static inline bool
same_bytes(McSpan a, McSpan b)
{
	return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline uint32
hash_of(McSpan key)
{
	return hash_bytes((const unsigned char *) key.text, (int) key.length);
}

#define SH_PREFIX values
#define SH_ELEMENT_TYPE Entry
#define SH_KEY_TYPE McSpan
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_of(key)
#define SH_EQUAL(table, a, b) same_bytes(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, element) ((element)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct LookUp
{
	uint32 place; /* of its code */
	uint32 hash;
	int length;
	char bytes[244]; /* a longer value is looked up at once */
} LookUp;

struct FactDictionary
{
	FactCodes *codes;
	List *values; /* in the order of their codes */
	values_hash *table;
	FactValue *latest;
	int queued;
	LookUp queue[QUEUE_LENGTH];
};

/* An empty dictionary that adds to these codes.  Its values go in the current memory context. */
FactDictionary *
fact_dictionary_create(FactCodes *codes)
{
	FactDictionary *dictionary = palloc0(sizeof(FactDictionary));

	dictionary->codes = codes;
	dictionary->table = values_create(CurrentMemoryContext, LARGE_DICTIONARY, NULL);
	return dictionary;
}

/* Find a value's code, and give it the next one if it is new. */
static uint32
code_of(FactDictionary *dictionary, McSpan key, uint32 hash)
{
	bool found;
	Entry *entry = values_insert_hash(dictionary->table, key, hash, &found);

	if (!found)
	{
		MemoryContext caller = MemoryContextSwitchTo(dictionary->table->ctx);
		FactValue *value = palloc(offsetof(FactValue, bytes) + key.length);

		value->code = list_length(dictionary->values) + 1;
		value->length = (int) key.length;
		entry->key.text = memcpy(value->bytes, key.text, key.length);
		entry->value = value;
		dictionary->values = lappend(dictionary->values, value);
		MemoryContextSwitchTo(caller);
	}
	dictionary->latest = entry->value;
	return entry->value->code;
}

/* Give a value the next code unless it has one, without adding to the codes. */
void
fact_dictionary_define(FactDictionary *dictionary, const char *bytes, int length)
{
	McSpan key = {bytes, length};

	code_of(dictionary, key, hash_of(key));
}

bool
fact_dictionary_has(const FactDictionary *dictionary, const char *bytes, int length)
{
	return values_lookup(dictionary->table, (McSpan){bytes, length}) != NULL;
}

static inline const Entry *
likely_entry(const FactDictionary *dictionary, uint32 hash)
{
	return &dictionary->table->data[hash & dictionary->table->sizemask];
}

/* Add a value's code to the codes.  It may be left 0 until fact_dictionary_settle(). */
void
fact_dictionary_encode(FactDictionary *dictionary, const char *bytes, int length)
{
	const FactValue *latest = dictionary->latest;
	LookUp *next = &dictionary->queue[dictionary->queued];
	McSpan key = {bytes, length};

	/* Several columns seldom change from one work to the next. */
	if (latest != NULL && same_bytes(key, (McSpan){latest->bytes, latest->length}))
		fact_codes_add(dictionary->codes, latest->code);
	else if (list_length(dictionary->values) < LARGE_DICTIONARY || length > sizeof(next->bytes))
		fact_codes_add(dictionary->codes, code_of(dictionary, key, hash_of(key)));
	else
	{
		next->place = dictionary->codes->count;
		next->hash = hash_of(key);
		next->length = length;
		memcpy(next->bytes, bytes, length);
		__builtin_prefetch(likely_entry(dictionary, next->hash));
		fact_codes_add(dictionary->codes, 0);
		if (++dictionary->queued == QUEUE_LENGTH)
			fact_dictionary_settle(dictionary);
	}
}

/* Fill in the codes that are still missing. */
void
fact_dictionary_settle(FactDictionary *dictionary)
{
	const LookUp *end = dictionary->queue + dictionary->queued;

	for (const LookUp *next = dictionary->queue; next < end; next++)
	{
		const Entry *entry = likely_entry(dictionary, next->hash);

		if (entry->hash == next->hash && entry->status == values_SH_IN_USE)
		{
			__builtin_prefetch(entry->value);
			__builtin_prefetch(entry->key.text + entry->key.length);
		}
	}
	for (const LookUp *next = dictionary->queue; next < end; next++)
		dictionary->codes->items[next->place] =
			code_of(dictionary, (McSpan){next->bytes, next->length}, next->hash);
	dictionary->queued = 0;
}

/* The FactValues, in the order of their codes; none if the column has no dictionary. */
const List *
fact_dictionary_values(const FactDictionary *dictionary)
{
	return dictionary != NULL ? dictionary->values : NIL;
}
