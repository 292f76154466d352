/* What a load prints on standard output when it has ended. */
#ifndef LOADER_SUMMARY_H
#define LOADER_SUMMARY_H

#include "client/load/findings.h"
#include "client/load/writer.h"

typedef struct Summary
{
	long load_id;
	bool is_dry_run;
	long read;
	long rejected;
	const Outcome *works;
	const Findings *findings;
	const char *cohorts;			 /* a line for each; may be NULL */
	const PGresult *hidden_releases; /* the quoted names of those that are not current */
} Summary;

extern void print_summary(const Summary *summary);

#endif
