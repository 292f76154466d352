/* The columns of the facts.  The store's foreign tables and views are made from this list. */
#ifndef METACAN_FACTS_COLUMNS_H
#define METACAN_FACTS_COLUMNS_H

#include "access/tupdesc.h"

#include "core/prediction/prediction.h"

/* What a view has a row for.  Each grain but the first has a list of rows for each work. */
typedef enum FactGrain
{
	GRAIN_WORK,
	GRAIN_CATEGORY,
	GRAIN_INSTITUTION,
	GRAIN_FUNDER,
	FACT_GRAINS
} FactGrain;

/* How a code stands for a value.  Code 0 is NULL. */
typedef enum FactCoding
{
	CODING_DICTIONARY,
	CODING_BOOLEAN, /* 1 is false, and 2 is true */
	CODING_SCORE,	/* see mc_code_of_score() */
	CODING_COUNT,	/* how many names the work has; shown as 1 over that */
	CODING_PLACE,	/* of the row's work in its stripe; not shown */
	CODING_ID,		/* no code, but the text itself */
	CODING_MEASURE	/* not stored, but computed for each cell */
} FactCoding;

enum
{
	FACT_WORK_ID,
	FACT_YEAR,
	FACT_FIELD,
	FACT_LANG,
	FACT_TYPE,
	FACT_VENUE,
	FACT_TOPIC,
	FACT_CITED_BY,
	FACT_IS_RETRACTED,
	FACT_HAS_ABSTRACT,
	FACT_ROUTE_CA_AFF,
	FACT_ROUTE_CA_FUND,
	FACT_ROUTE_CA_VENUE,
	FACT_ROUTE_ABOUT_CA,
	FACT_IS_UNCOVERED,
	FACT_CONFLICTS,
	FACT_CONFLICT_SCORE,
	FACT_TOP_HEAD,
	FACT_MODEL_VERSION,
	FACT_PREDICTION_STATUS,
	FACT_FIRST_HEAD,
	FACT_FIRST_OUTCOME = FACT_FIRST_HEAD + MC_HEADS * MC_DECIDERS, /* only for the summaries */
	FACT_CATEGORY = FACT_FIRST_OUTCOME + MC_HEADS,
	FACT_IS_SUBJECT,
	FACT_STATUS,
	FACT_CATEGORY_WORK,
	FACT_INSTITUTION,
	FACT_INSTITUTION_COUNT,
	FACT_FUNDER,
	FACT_FUNDER_COUNT,
	FACT_IS_REMOVED, /* has no chunks; a table of changes has rows of both kinds */
	FACT_STORED_COLUMNS,

	/* The foreign tables have these too, but the views do not; see collapse.c. */
	FACT_WEIGHT = FACT_STORED_COLUMNS,
	FACT_SCORE_COUNT,
	FACT_SCORE_SUM,
	FACT_SCORE_MIN,
	FACT_SCORE_MAX,
	FACT_COLUMNS
};

#define FACT_HEAD_COLUMN(head, whose) (FACT_FIRST_HEAD + MC_DECIDERS * (head) + (whose))
#define FACT_COUNT_COLUMN(grain)                                                                   \
	((grain) == GRAIN_FUNDER ? FACT_FUNDER_COUNT : FACT_INSTITUTION_COUNT)
#define FACT_BOOLEAN_CODE(value) ((value) ? 2 : 1)

typedef struct FactColumn
{
	const char *name; /* see fact_chunk_name() too */
	Oid type;
	FactCoding coding;
	FactGrain grain;	  /* the only view that has it; all have those of GRAIN_WORK */
	const char *shown_as; /* its name in SQL, if that differs */
} FactColumn;

extern const char *const fact_grain_names[FACT_GRAINS];

extern const FactColumn *fact_column(int column);
extern FactGrain fact_grain_of_table(Oid table);
extern bool fact_table_shows_changes(Oid table);
extern int fact_column_of_attribute(TupleDesc table, AttrNumber attribute, FactGrain grain);
extern AttrNumber fact_attribute_of_column(TupleDesc table, int column);
extern const char *fact_chunk_name(int column, FactGrain grain);
extern char *fact_dictionary_name(int column);
extern const char *fact_dead_name(FactGrain grain);
extern const char *fact_died_name(FactGrain grain);

/*
 * Few works have a category, so that grain has its own copy of every column but the id and the
 * heads, which is far less to read.
 */
static inline bool
fact_is_copied(int column, FactGrain grain)
{
	return grain == GRAIN_CATEGORY && column > FACT_WORK_ID && column < FACT_FIRST_HEAD;
}

/* Whether a grain finds a column's code for each of its rows, rather than for each work. */
static inline bool
fact_is_listed(int column, FactGrain grain)
{
	const FactColumn *about = fact_column(column);

	return fact_is_copied(column, grain) || column == FACT_IS_REMOVED ||
		   (about->grain != GRAIN_WORK && about->coding != CODING_COUNT);
}

#endif
