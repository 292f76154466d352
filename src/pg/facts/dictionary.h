/* Gives each distinct value of a column a code, while the facts are built. */
#ifndef METACAN_FACTS_DICTIONARY_H
#define METACAN_FACTS_DICTIONARY_H

#include "nodes/pg_list.h"

typedef struct FactValue
{
	uint32 code;	  /* from 1, in the order of arrival */
	uint32 last_work; /* the caller's, to notice a name that one work repeats */
	int length;
	char bytes[FLEXIBLE_ARRAY_MEMBER];
} FactValue;

typedef struct FactDictionary
{
	List *values; /* in the order of their codes */
	struct values_hash *table;
	FactValue *latest;
} FactDictionary;

extern void fact_dictionary_init(FactDictionary *dictionary);
extern FactValue *fact_dictionary_add(FactDictionary *dictionary, const char *bytes, int length);

#endif
