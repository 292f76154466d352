#include "client/common/report.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MOST_FAILURE_FUNCTIONS 4
#define BAR_WIDTH 30
#define ERASE_LINE "\r\033[K"

const char *program_name = "metacan";

static bool shows_progress;
static uint64_t expected_bytes; /* 0 if some input is a pipe */
static const char *volatile unfinished_file;
static _Atomic FailureFunction failure_functions[MOST_FAILURE_FUNCTIONS];

/*
 * The next file or socket to be opened would take the number of a closed stream, and our messages
 * would go into it.  So a stand-in takes the number, open in the direction that makes it fail.
 */
void
guard_standard_streams(void)
{
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) == -1 &&
			open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
			_exit(EXIT_FAILURE);
	(void) signal(SIGPIPE, SIG_IGN);
}

/* Name the file that a failure must not leave behind. */
void
remove_on_failure(const char *path)
{
	unfinished_file = path;
}

/* Add a function that hears of a failure. */
void
call_on_failure(FailureFunction function)
{
	static int count;

	if (count == MOST_FAILURE_FUNCTIONS)
		abort();
	failure_functions[count++] = function;
}

/* Each is taken away before it is called, since it may fail in its turn. */
static void
call_failure_functions(const char *message)
{
	for (int i = MOST_FAILURE_FUNCTIONS - 1; i >= 0; i--)
	{
		FailureFunction function = atomic_exchange(&failure_functions[i], NULL);

		if (function != NULL)
			function(message);
	}
}

static void
remove_unfinished_file(void)
{
	const char *path = unfinished_file;

	if (path != NULL)
		unlink(path);
}

/* Print one line, with the program's name. */
void
report(const char *level, const char *format, ...)
{
	va_list arguments;

	progress_clear();
	(void) fprintf(stderr, "%s: %s: ", program_name, level);
	va_start(arguments, format);
	(void) vfprintf(stderr, format, arguments);
	va_end(arguments);
	(void) fputc('\n', stderr);
}

/* Report an error, and exit without waiting for other threads. */
void
fatal(const char *hint, const char *format, ...)
{
	va_list arguments;
	char message[2048];

	va_start(arguments, format);
	(void) vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	report("error", "%s", message);
	if (hint != NULL && hint[0] != '\0')
		report("hint", "%s", hint);
	remove_unfinished_file();
	call_failure_functions(message);
	_exit(EXIT_FAILURE);
}

/* Write texts, up to a NULL, without stdio, which the interrupted code may be using. */
static void
write_unbuffered(const char *const *texts)
{
	while (*texts != NULL && write(STDERR_FILENO, *texts, strlen(*texts)) >= 0)
		texts++;
}

/* Say that a signal is ending the program. */
void
report_interruption(const char *hint)
{
	remove_unfinished_file();
	write_unbuffered((const char *[]){shows_progress ? ERASE_LINE : "", program_name,
									  ": error: interrupted\n", NULL});
	if (hint != NULL)
		write_unbuffered((const char *[]){program_name, ": hint: ", hint, "\n", NULL});
}

/* Pass on an allocation that succeeded. */
void *
must_have(void *allocation)
{
	if (allocation == NULL)
		fatal(NULL, "out of memory");
	return allocation;
}

/* Append bytes, and after them a NUL that is not counted. */
void
append(McBuffer *buffer, const void *bytes, size_t length)
{
	if (!mc_buffer_reserve(buffer, length + 1))
		fatal(NULL, "out of memory");
	mc_buffer_append(buffer, bytes, length);
	buffer->data[buffer->length] = '\0';
}

/* Append formatted text. */
void
append_format(McBuffer *buffer, const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	append(buffer, must_have(length >= 0 ? text : NULL), length);
	free(text);
}

/* Begin to show progress through so many bytes, or through an unknown number if 0. */
void
progress_start(uint64_t total_bytes)
{
	shows_progress = isatty(STDERR_FILENO);
	expected_bytes = total_bytes;
}

/* Redraw the bar, at most ten times a second. */
void
progress_bar(uint64_t bytes, long records)
{
	static long drawn_at = -1;
	struct timespec now;
	long tenths;

	if (!shows_progress)
		return;
	clock_gettime(CLOCK_MONOTONIC, &now);
	tenths = now.tv_sec * 10 + now.tv_nsec / 100000000;
	if (tenths == drawn_at)
		return;
	drawn_at = tenths;

	progress_clear();
	if (expected_bytes > 0)
	{
		int percent = bytes < expected_bytes ? (int) (100 * bytes / expected_bytes) : 100;

		(void) fprintf(stderr, "[%-*.*s] %3d%%  ", BAR_WIDTH, percent * BAR_WIDTH / 100,
					   "##############################", percent);
	}
	(void) fprintf(stderr, "%ld records", records);
}

/* Say what is going on, in place of the bar. */
void
progress_stage(const char *stage)
{
	if (shows_progress)
		(void) fprintf(stderr, ERASE_LINE "%s...", stage);
}

/* Make way for other output. */
void
progress_clear(void)
{
	if (shows_progress)
		(void) fputs(ERASE_LINE, stderr);
}
