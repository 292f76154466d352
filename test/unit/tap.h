/*
 * The least that a unit test needs to print TAP:
 *
 *		ok(sum == 3, "adds %d and %d", 1, 2);
 *		return done_testing();
 */
#ifndef TAP_H
#define TAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define ok(passed, ...) tap_report((passed), __FILE__, __LINE__, __VA_ARGS__)

static int tap_tests;
static int tap_failures;

/* Report one assertion, and return whether it held. */
__attribute__((format(printf, 4, 5))) static inline bool
tap_report(bool passed, const char *file, int line, const char *format, ...)
{
	va_list arguments;

	printf("%s %d - ", passed ? "ok" : "not ok", ++tap_tests);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	if (!passed)
	{
		printf("# failed at %s:%d\n", file, line);
		tap_failures++;
	}
	/* Keep what was reported, should the next test crash. */
	fflush(stdout);
	return passed;
}

/* Print the plan, and return main's exit status. */
static inline int
done_testing(void)
{
	printf("1..%d\n", tap_tests);
	return tap_failures > 0;
}

#endif
