#include "client/common/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/common/report.h"

#define DRAFT_SUFFIX ".partial-XXXXXX"
#define PERMISSIONS (S_IRWXU | S_IRWXG | S_IRWXO)

/* End the program, which also deletes the draft. */
void
output_fail(const Output *output, const char *reason)
{
	fatal(NULL, "could not write \"%s\": %s", output->name, reason);
}

/* A stream remembers that a write failed, so the formats need not test each one. */
void
output_check(const Output *output)
{
	if (output->stream == NULL || ferror(output->stream))
		output_fail(output, strerror(errno));
}

static mode_t
mode_of_a_new_file(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* A file that is replaced keeps its permissions, and a link to it remains a link. */
static FILE *
open_draft(Output *output, const struct stat *existing)
{
	McBuffer draft_path = {0};
	int draft;

	output->path = existing != NULL ? realpath(output->name, NULL) : strdup(output->name);
	if (output->path == NULL || (existing != NULL && access(output->path, W_OK) != 0))
		return NULL;
	append_format(&draft_path, "%s" DRAFT_SUFFIX, output->path);
	output->draft_path = draft_path.data;
	draft = mkstemp(output->draft_path);
	if (draft < 0)
		return NULL;
	remove_on_failure(output->draft_path);

	/* Some file systems have no permissions to set. */
	(void) fchmod(draft, existing != NULL ? existing->st_mode & PERMISSIONS : mode_of_a_new_file());
	return fdopen(draft, "w");
}

/* Open the output, or end the program. */
void
output_open(Output *output, const char *name)
{
	static char buffer[256 * 1024];
	struct stat existing;

	/* A limit on the size of files then fails a write, and does not kill us beside a draft. */
	(void) signal(SIGXFSZ, SIG_IGN);

	*output = (Output){.name = name};
	if (name == NULL || strcmp(name, "-") == 0)
		*output = (Output){.name = "standard output", .stream = stdout};
	else if (stat(name, &existing) != 0)
		output->stream = open_draft(output, NULL);
	else
		output->stream =
			S_ISREG(existing.st_mode) ? open_draft(output, &existing) : fopen(name, "w");
	output_check(output);
	(void) setvbuf(output->stream, buffer, _IOFBF, sizeof(buffer));
}

/* The draft reaches the disk before it is renamed, or a crash could leave a part under the name. */
void
output_finish(Output *output)
{
	bool is_draft = output->draft_path != NULL;

	output_check(output);
	if (fflush(output->stream) != 0 || (is_draft && fsync(fileno(output->stream)) != 0) ||
		fclose(output->stream) != 0 || (is_draft && rename(output->draft_path, output->path) != 0))
		output_fail(output, strerror(errno));
	remove_on_failure(NULL);
}
