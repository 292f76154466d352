/* How a record's authors are laid over the stored ones. */
#ifndef METACAN_AUTHORS_H
#define METACAN_AUTHORS_H

#include "utils/jsonb.h"

extern Jsonb *metacan_merge_authors(Jsonb *stored, Jsonb *patch);

#endif
