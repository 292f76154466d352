/* What comes of translating a search, and the limits of one. */
#ifndef MC_TRANSLATION_H
#define MC_TRANSLATION_H

#include <stdbool.h>
#include <stddef.h>

/*
 * The longest published search strategies have some hundreds of words.  The limits keep a tsquery,
 * which is evaluated by recursion, within the server's stack.
 */
#define MC_MAX_QUERY_WORDS 2000 /* between spaces, and without the operators */
#define MC_MAX_QUERY_DEPTH 1000
#define MC_MAX_QUERY_CHARACTERS 100000
#define MC_MAX_QUERY_OPERANDS 10000

/* Never returns NULL.  The caller frees all that it gave at once, so it may also abandon a call. */
typedef void *(*McAllocator)(size_t size);

/* Why a search is refused. */
typedef struct McQueryFault
{
	const char *message;
	const char *detail;		 /* may be NULL */
	const char *purposes[2]; /* of each suggestion, as in "To leave works out" */
	const char *advice;		 /* for when there is no suggestion; may be NULL */
	bool is_limit;
} McQueryFault;

typedef struct McTranslation
{
	const char *tsquery; /* empty if the search has no word, and NULL if it is refused */
	const McQueryFault *fault;
	const char *culprit; /* the part of the search that is at fault */
	size_t culprit_length;
	const char *suggestions[2]; /* searches that are accepted, one for each reading, or NULL */
} McTranslation;

#endif
