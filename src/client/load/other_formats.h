/* Says what a file is when the loader cannot read it, and how to convert it. */
#ifndef LOADER_OTHER_FORMATS_H
#define LOADER_OTHER_FORMATS_H

#include "core/util/error.h"

/* Both take the start of the file.  The first is false if it knows no format that starts so. */
extern bool describe_binary_format(const char *bytes, size_t length, McError *error);
extern void describe_other_text(const char *text, size_t length, McError *error);

#endif
