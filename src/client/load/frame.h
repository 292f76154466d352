/* A framer cuts a stream of bytes into frames, mostly records, without parsing them. */
#ifndef LOADER_FRAME_H
#define LOADER_FRAME_H

#include "core/record/warning.h"
#include "core/util/error.h"

/* How much is kept of text that is past the limit of a record, or is no record at all. */
#define KEPT_OF_FAULT ((size_t) 64 * 1024)

typedef enum FrameKind
{
	FRAME_JSON,		 /* a record's text */
	FRAME_CSV,		 /* a row's cells, each ending in a NUL */
	FRAME_FAULT,	 /* text that cannot be a record; --skip-bad goes on past it */
	FRAME_TRUNCATED, /* the publisher's note that it cut a CSV export short */
	FRAME_FAILURE,	 /* the file could not be read, which ends the load */
	FRAME_ENVELOPE,	 /* the JSON object that is an envelope's meta, after its records */
	FRAME_END		 /* the end of a file */
} FrameKind;

struct CsvHeader;

typedef struct Frame
{
	FrameKind kind;
	const char *text;
	size_t length;
	long line;	  /* where it starts, from 1; 0 for the file as a whole */
	long element; /* within an array, from 1; otherwise 0 */
	const struct CsvHeader *header;
	const McError *fault;
	bool in_envelope;  /* belongs to the next FRAME_ENVELOPE */
	unsigned warnings; /* a bit for each McWarningId */
	long held;		   /* the records in an envelope or a truncated export */
	long cohort_total; /* of a truncated export */
} Frame;

/* The frame, but not its header, lasts only for the call. */
typedef struct FrameSink
{
	void (*take)(void *taker, const Frame *frame);
	void *taker;
} FrameSink;

#endif
