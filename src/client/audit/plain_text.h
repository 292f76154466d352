/* A title or an abstract for a cell, which can show no markup. */
#ifndef AUDIT_PLAIN_TEXT_H
#define AUDIT_PLAIN_TEXT_H

#include "core/util/buffer.h"

/* Append the text with its entities decoded, and without its tags. */
extern void append_plain_text(McBuffer *plain, const char *text);

#endif
