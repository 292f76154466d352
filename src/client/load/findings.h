/* What a load has to say about input that it takes: warnings, missing works and unknown keys. */
#ifndef LOADER_FINDINGS_H
#define LOADER_FINDINGS_H

#include "core/prediction/contradictions.h"
#include "core/record/unknown_keys.h"
#include "client/load/batch.h"

/* Core's warnings, and those for a file without predictions or without records. */
#define FILE_WARNINGS (MC_WARNINGS + 2)

/* A list for people to read, which names only its first members. */
typedef struct ShortList
{
	McBuffer text;
	long count;
} ShortList;

/* It starts as zeros. */
typedef struct Findings
{
	/* These go into the history. */
	long predictions;
	McBuffer warnings;	 /* a line for each */
	McBuffer shortfalls; /* the lines that are about missing works */
	long cohort_total;	 /* the largest that those lines name */
	McUnknownKeys unknown_keys;

	McUnknownKeys prediction_keys;
	const Source *first_with_keys; /* the first file that had any of those */
	McContradictions contradictions;
	const Source *first_with_contradictions;
	ShortList warned_files[FILE_WARNINGS];

	/* Of the file that is being read. */
	unsigned file_warnings;
	bool file_has_record;
	bool file_has_title; /* a file without any only adds to works, as one of abstracts does */
	bool file_has_fault;
	bool file_has_prediction;
} Findings;

/* How the works of an export, or of a set of pages, differ from what it promised. */
typedef struct Mismatch
{
	const char *source;
	const char *message;
	const char *hint;
	bool is_short;
	long promised; /* 0 if unknown */
} Mismatch;

/* A file's name, as messages and the history give it. */
extern void append_source(McBuffer *text, const Source *source);

/* Take an item, whose parts lie in the output of its batch. */
extern void findings_add(Findings *findings, const Item *item, const char *output);
extern void findings_add_mismatch(Findings *findings, Mismatch mismatch);

extern void findings_warn(Findings *findings, const char *source, const char *message,
						  const char *hint);

/* Give the warnings about files, once for each kind. */
extern void findings_finish(Findings *findings);

#endif
