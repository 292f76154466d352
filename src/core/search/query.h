/*
 * Translates a search, as the manual defines it, into the text of a tsquery.  A search that could
 * mean two things, or has syntax that only another engine knows, is refused with one that works.
 */
#ifndef MC_QUERY_H
#define MC_QUERY_H

#include "core/search/translation.h"
#include "core/search/words.h"

/* Takes any valid UTF-8 whose entities have been decoded. */
extern McTranslation mc_translate_query(const char *text, size_t length, McDecomposer decompose,
										McAllocator allocate);

#endif
