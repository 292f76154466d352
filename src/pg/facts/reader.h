/* The facts of one foreign table under one snapshot: their sizes, and the value of each code. */
#ifndef METACAN_FACTS_READER_H
#define METACAN_FACTS_READER_H

#include "pg/facts/layout.h"

typedef struct FactReader
{
	FactChunks chunks;
	MemoryContext context;
	FactGrain grain;
	bool shows_changes;
	FactLayout layout;
	uint32 rows;						/* that the table has */
	uint64 limits[FACT_STORED_COLUMNS]; /* one more than the highest code */
	Datum **pages[FACT_STORED_COLUMNS]; /* of each dictionary, as far as it has been read */
} FactReader;

extern FactReader *fact_reader_open(Relation table, Snapshot snapshot);
extern void fact_reader_close(FactReader *reader);
extern uint32 fact_shown_rows(const FactReader *reader, const FactStripe *stripe, FactGrain grain);
extern Datum fact_value(FactReader *reader, int column, uint32 code);
extern uint64 fact_combinations(const FactReader *reader, const List *columns);

#endif
