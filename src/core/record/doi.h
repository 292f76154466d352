/* A DOI is the same in either case of its ASCII letters, and is often written as an address. */
#ifndef MC_DOI_H
#define MC_DOI_H

#include <stdbool.h>
#include <stddef.h>

/* Whether text begins as a bare DOI does: "10.", the registrant's number, a slash and more. */
extern bool mc_is_bare_doi(const char *text, size_t length);

/*
 * Write a DOI bare and in small letters, and return its length, which is at most that of the text.
 * The result is 0 if the text is no DOI.
 */
extern size_t mc_normal_doi(const char *text, size_t length, char *doi);

#endif
