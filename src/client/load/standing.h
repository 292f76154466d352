/* Asks the server how each record's work stands: whether it is stored, and stored just so. */
#ifndef LOADER_STANDING_H
#define LOADER_STANDING_H

#include "client/common/server.h"
#include "client/load/batch.h"
#include "client/load/id_set.h"

typedef enum Standing
{
	UNSEEN,	  /* this is the first record of a new work */
	WITHHELD, /* the store lacks the work, and this record must not add it */
	ADDED,	  /* an earlier record of this load added the work */
	OLD		  /* the store had the work before this load */
} Standing;

/* A record that waits to be written. */
typedef struct Pending
{
	Rows rows;
	Placement placement;
	Standing standing;
	bool is_repeat; /* of what the tables hold */
} Pending;

typedef struct Question
{
	Pending *records; /* sorted by id, and all UNSEEN at first */
	size_t count;
	const char *fields; /* that their rows point into */
	const char *work_columns;
	IdSet *met_ids; /* of all that the store has, which the records join; NULL if not known */
} Question;

/* Marks the records whose works the tables hold as ADDED or OLD. */
extern void find_standings(PGconn *server, const Question *question);

#endif
