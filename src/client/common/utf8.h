/* Core and the server take only UTF-8. */
#ifndef CLIENT_UTF8_H
#define CLIENT_UTF8_H

#include "core/util/buffer.h"
#include "core/util/error.h"

#define UTF8_BOM "\xEF\xBB\xBF"

extern bool check_utf8(const char *text, size_t length, McError *error);
extern void set_not_utf8(McError *error);
extern void append_as_utf8(McBuffer *buffer, const char *bytes, size_t length);

#endif
