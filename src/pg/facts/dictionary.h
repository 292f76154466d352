/* Collects the codes of a column, and gives each distinct value one, while the facts are built. */
#ifndef METACAN_FACTS_DICTIONARY_H
#define METACAN_FACTS_DICTIONARY_H

#include "nodes/pg_list.h"

typedef struct FactCodes
{
	uint32 *items;
	uint32 count;
	uint32 room;
} FactCodes;

typedef struct FactValue
{
	uint32 code; /* from 1 */
	int length;
	char bytes[FLEXIBLE_ARRAY_MEMBER];
} FactValue;

typedef struct FactDictionary FactDictionary;

extern FactDictionary *fact_dictionary_create(FactCodes *codes);
extern void fact_dictionary_define(FactDictionary *dictionary, const char *bytes, int length);
extern bool fact_dictionary_has(const FactDictionary *dictionary, const char *bytes, int length);
extern void fact_dictionary_encode(FactDictionary *dictionary, const char *bytes, int length);
extern void fact_dictionary_settle(FactDictionary *dictionary);
extern const List *fact_dictionary_values(const FactDictionary *dictionary);

static inline void
fact_codes_init(FactCodes *codes)
{
	*codes = (FactCodes){.items = palloc(64 * sizeof(uint32)), .room = 64};
}

static inline void
fact_codes_add(FactCodes *codes, uint32 code)
{
	if (unlikely(codes->count == codes->room))
	{
		codes->room *= 2;
		codes->items = repalloc(codes->items, codes->room * sizeof(uint32));
	}
	codes->items[codes->count++] = code;
}

#endif
