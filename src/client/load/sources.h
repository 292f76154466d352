/* The files that the arguments name, in the order in which they load. */
#ifndef LOADER_SOURCES_H
#define LOADER_SOURCES_H

#include "client/load/input.h"

typedef struct Sources
{
	Source *items;
	size_t count;
	uint64_t bytes; /* 0 if any is a pipe */
} Sources;

extern Sources find_sources(char *const *arguments, int count);

#endif
