#include "client/load/sources.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "client/common/report.h"

typedef struct Search
{
	McBuffer found; /* of Source */
	uint64_t bytes;
	bool has_pipe;
} Search;

static void
add_source(Search *search, const char *path, const struct stat *status)
{
	Source source = {.path = must_have(strdup(path))};

	append(&search->found, &source, sizeof(source));
	if (status != NULL && S_ISREG(status->st_mode))
		search->bytes += status->st_size;
	else
		search->has_pipe = true;
}

/* By name, with page2 before page10, since the later file wins. */
static int
compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static void
add_path(Search *search, char *path)
{
	FTS *walk = must_have(fts_open((char *[]){path, NULL}, FTS_LOGICAL, compare_names));
	size_t before = search->found.length;
	FTSENT *entry;

	while ((entry = fts_read(walk)) != NULL)
	{
		if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
				 entry->fts_info == FTS_NS || entry->fts_info == FTS_SLNONE)
			fatal(NULL, "%s: could not open: %s", entry->fts_path,
				  strerror(entry->fts_errno != 0 ? entry->fts_errno : ENOENT));
		else if (entry->fts_info == FTS_F ||
				 (entry->fts_info == FTS_DEFAULT && entry->fts_level == FTS_ROOTLEVEL))
			add_source(search, entry->fts_path, entry->fts_statp);
	}
	fts_close(walk);
	if (search->found.length == before)
		fatal(NULL, "%s: the folder holds no files", path);
}

/* Folders are searched to any depth, without their hidden files. */
Sources
find_sources(char *const *arguments, int count)
{
	Search search = {0};

	for (int i = 0; i < count; i++)
		if (strcmp(arguments[i], STANDARD_INPUT) == 0)
			add_source(&search, arguments[i], NULL);
		else if (arguments[i][0] == '\0')
			fatal(NULL, "a file name is empty");
		else
			add_path(&search, arguments[i]);
	return (Sources){(Source *) search.found.data, search.found.length / sizeof(Source),
					 search.has_pipe ? 0 : search.bytes};
}
