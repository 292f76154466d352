/* A run of frames: what one thread decodes at a time. */
#ifndef LOADER_BATCH_H
#define LOADER_BATCH_H

#include "core/prediction/verify.h"
#include "core/record/work.h"
#include "client/load/input.h"

/* A batch is full once it holds this much. */
#define BATCH_SIZE ((size_t) 512 * 1024)

/* Bytes within a buffer, which may still move. */
typedef struct Span
{
	size_t start;
	size_t length;
} Span;

/* A good record, as fields for binary COPY.  Its parts follow each other in one buffer. */
typedef struct Rows
{
	char id[MC_WORK_ID_SIZE];
	bool is_supplement;
	bool has_title;
	Span work;		 /* all of a work's columns */
	Span prediction; /* PREDICTION_COLUMNS, perhaps NULL */
	Span ranking;	 /* RANKING_COLUMNS; empty if there is no prediction */
} Rows;

/* Where a record belongs. */
typedef struct Placement
{
	int release_id; /* 0 for a record without a prediction */
	long envelope;	/* from 1; 0 outside any */
} Placement;

#define PREDICTION_COLUMNS "prediction, unknown_keys"
#define PREDICTION_FIELDS 2
#define RANKING_COLUMNS "work_id, year, field, conflicts, conflict_score, is_contradictory"
#define RANKING_FIELDS 6

typedef struct Item
{
	Frame frame; /* without its pointers to text and fault; a bad record becomes a fault */
	const Source *source;
	Span text; /* in the batch's input; once decoded, of a fault or a meta only, in its output */
	bool is_decoded;
	McError *fault;
	unsigned warnings;			   /* a bit for each McWarningId */
	Span unknown_keys;			   /* in the output, each ending in a NUL */
	Span prediction_keys;		   /* likewise, the unknown keys of the blob */
	const McKey *contradicted_key; /* if the prediction breaks its release's rules */
	Rows rows;
	size_t model_version; /* in the output, ending in a NUL */
} Item;

typedef struct Batch
{
	McBuffer items;
	McBuffer input;
	McBuffer output;
	size_t expected;	 /* what the names of CSV columns may add to the output */
	uint64_t bytes_read; /* of all the files, when the batch was full */
	bool is_decoded;
	struct Batch *next;
} Batch;

typedef struct Policies
{
	const McPolicy *registered;
	int count;
} Policies;

static inline Item *
batch_items(const Batch *batch)
{
	return (Item *) batch->items.data;
}

static inline size_t
batch_count(const Batch *batch)
{
	return batch->items.length / sizeof(Item);
}

static inline size_t
batch_size(const Batch *batch)
{
	return batch->items.length + batch->input.length + batch->output.length + batch->expected;
}

extern Batch *batch_new(void);
extern void batch_add(Batch *batch, const Source *source, const Frame *frame,
					  const Policies *policies);
extern void batch_decode(Batch *batch, const Policies *policies);
extern void batch_free(Batch *batch);

#endif
