#include "postgres.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"

#include "core/facts/chunk.h"
#include "pg/facts/dictionary.h"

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

#define SH_PREFIX values
#define SH_ELEMENT_TYPE Entry
#define SH_KEY_TYPE McSpan
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key).text, (int) (key).length)
#define SH_EQUAL(table, a, b) same_bytes(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, element) ((element)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* Make an empty dictionary, which will keep its values in the current memory context. */
void
fact_dictionary_init(FactDictionary *dictionary)
{
	*dictionary = (FactDictionary){.table = values_create(CurrentMemoryContext, 256, NULL)};
}

/* Find a value, and add it if it is new. */
FactValue *
fact_dictionary_add(FactDictionary *dictionary, const char *bytes, int length)
{
	FactValue *value = dictionary->latest;
	McSpan key = {bytes, length};
	Entry *entry;
	bool found;

	/* Several columns seldom change from one work to the next. */
	if (value != NULL && same_bytes(key, (McSpan){value->bytes, value->length}))
		return value;

	entry = values_insert(dictionary->table, key, &found);
	if (!found)
	{
		MemoryContext caller = MemoryContextSwitchTo(dictionary->table->ctx);

		value = palloc(offsetof(FactValue, bytes) + length);
		value->code = list_length(dictionary->values) + 1;
		value->last_work = 0;
		value->length = length;
		entry->key.text = memcpy(value->bytes, bytes, length);
		entry->value = value;
		dictionary->values = lappend(dictionary->values, value);
		MemoryContextSwitchTo(caller);
	}
	return dictionary->latest = entry->value;
}
