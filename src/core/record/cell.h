/* Booleans, numbers and missing values as spreadsheets and R write them. */
#ifndef MC_CELL_H
#define MC_CELL_H

#include <stdbool.h>
#include <stddef.h>

/* Moves past the leading blanks, and returns the length without the trailing ones. */
extern size_t mc_cell_trim(const char **text, size_t length);

/* What the exporter puts at the end of a text that is too long for a spreadsheet's cell. */
#define MC_SHORTENED_MARK "… [shortened to fit the cell]"

/* Whether a text is only what some tool has left of a value, such as "#NAME?". */
extern bool mc_cell_is_error(const char *text, size_t length);

/* The same, or a printed list or object.  That is no title, though a user's own column may hold
 * one. */
extern bool mc_cell_is_spoilt(const char *text, size_t length);

/* Only ASCII changes, so that no locale matters. */
static inline char
mc_small_letter(char character)
{
	return (char) (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

/* These take trimmed text. */
extern bool mc_cell_is_missing(const char *text, size_t length);
extern bool mc_cell_boolean(const char *text, size_t length, bool *value);
extern bool mc_cell_double(const char *text, size_t length, double *value);
extern bool mc_cell_integer(const char *text, size_t length, double *value);

#endif
