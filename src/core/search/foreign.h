/* Refuses other search engines' syntax. */
#ifndef MC_SEARCH_FOREIGN_H
#define MC_SEARCH_FOREIGN_H

#include "core/search/reading.h"

extern const char *mc_field_tag_end(const McQuery *query, const char *at);
extern bool mc_refuse_field_tag(McQuery *query, const char **at);
extern bool mc_refuse_foreign_word(McQuery *query, const McToken *token);
extern void mc_refuse_history(McQuery *query);

#endif
