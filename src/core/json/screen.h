/* Checks the tokens of JSON text, on which json-c alone is too lenient. */
#ifndef MC_JSON_SCREEN_H
#define MC_JSON_SCREEN_H

#include "core/json/text.h"

extern const char *mc_json_skip_number(const char **at, const char *end);
extern bool mc_json_screen(const char *text, size_t length, McBuffer *rewritten, McError *error);

#endif
