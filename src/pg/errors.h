/* Turns core's error values into reports. */
#ifndef METACAN_ERRORS_H
#define METACAN_ERRORS_H

#include "nodes/nodes.h"

#include "core/util/error.h"

/* The subject is what was invalid, such as "prediction"; it may be NULL. */
extern void metacan_save_error(Node *context, const char *subject, const McError *error);
extern void metacan_raise(const char *subject, const McError *error) __attribute__((noreturn));
extern bool metacan_check_utf8(const char *text, size_t length, McError *error);
extern void metacan_require_utf8(const char *text, size_t length);

#endif
