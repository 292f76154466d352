#include "client/load/summary.h"

#include <stdio.h>

/* The views hide another release's predictions, but not what its records did to the works. */
static void
print_hidden_releases(const Outcome *works, const PGresult *names)
{
	for (int i = 0; i < PQntuples(names); i++)
		(void) printf(
			"Release %s is not the current one, so the views do not show its predictions.\n"
			"To switch: CALL metacan.use_release(%s);\n",
			PQgetvalue(names, i, 0), PQgetvalue(names, i, 0));
	if (PQntuples(names) > 0 && works->added > 0)
		(void) printf("All releases share the works, so metacan.works shows the new ones.\n");
	if (PQntuples(names) > 0 && works->edited > 0)
		(void) printf("All releases share the metadata, so the current release's views and "
					  "summaries show those changes.\n");
}

/* Print the counts, and then a line for each thing that the user may want to act on. */
void
print_summary(const Summary *summary)
{
	const Outcome *works = summary->works;
	const Findings *findings = summary->findings;
	long repeated = summary->read - summary->rejected - works->added - works->changed -
					works->unchanged - works->left_out;

	(void) printf("%ld read: %ld new, %ld changed, %ld unchanged, %ld rejected", summary->read,
				  works->added, works->changed, works->unchanged, summary->rejected);
	if (works->left_out > 0)
		(void) printf(", %ld left out", works->left_out);
	if (repeated > 0)
		(void) printf(", %ld merged with an earlier record of the same work", repeated);
	(void) printf("\n%ld of the records had a prediction.\n", findings->predictions);

	if (findings->unknown_keys.count > 0)
		(void) printf("Unknown keys %s kept: %s\n", summary->is_dry_run ? "would be" : "were",
					  findings->unknown_keys.text);
	if (works->edited > 0)
		(void) printf("The metadata of %ld work%s %s: %s\n", works->edited,
					  works->edited == 1 ? "" : "s",
					  summary->is_dry_run ? "would change" : "changed", works->edited_columns);
	if (summary->cohorts != NULL)
		(void) fputs(summary->cohorts, stdout);
	if (summary->rejected > 0 && !summary->is_dry_run)
		(void) printf("To see the rejected: SELECT * FROM metacan.rejects WHERE load_id = %ld;\n",
					  summary->load_id);
	print_hidden_releases(works, summary->hidden_releases);
	if (summary->is_dry_run)
		(void) printf("This was a dry run: nothing was stored.\n");
}
