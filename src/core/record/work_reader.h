/*
 * The one reader of work records, for metacan-load and ingest().
 *
 * Nothing in a record is dropped.  A name that we know, however it is spelt, is read or refused.
 * Any other is kept in the work, and listed for the caller to report.
 */
#ifndef MC_WORK_READER_H
#define MC_WORK_READER_H

#include "core/record/names.h"

/* It starts as zeros.  Reset the arena before building each record in it. */
typedef struct McWorkReader
{
	McArena arena;
	McBuffer unknown_keys;	  /* of the latest record, shortened, and each ending in a NUL */
	McBuffer prediction_keys; /* the same for the unknown keys of its blob */
	McNameCache names;
} McWorkReader;

/* Takes the record apart.  The work lasts until the arena is reset. */
extern bool mc_read_work(McWorkReader *reader, McNode *record, McWork *work, McError *error);
extern bool mc_read_work_json(McWorkReader *reader, const char *text, size_t length, McWork *work,
							  McError *error);
extern void mc_work_reader_free(McWorkReader *reader);

#endif
