/* The abstract and the authors, which are all that is read of OpenAlex's own records. */
#ifndef MC_OPENALEX_H
#define MC_OPENALEX_H

#include "core/record/reading.h"

extern bool mc_read_authors(McReading *reading, McNode *member);
extern bool mc_read_abstract(McReading *reading, McNode *member, bool is_index);
extern bool mc_store_abstract(McReading *reading);
extern bool mc_read_supplement(McReading *reading, const McNode *record);

#endif
