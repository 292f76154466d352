/* OpenAlex has a name as one text, mostly "Given Family", and RIS wants "Family, Given, Suffix". */
#ifndef EXPORT_RIS_NAME_H
#define EXPORT_RIS_NAME_H

#include "core/util/buffer.h"

extern void append_family_name_first(McBuffer *out, const char *name, size_t length);

#endif
