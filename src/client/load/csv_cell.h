/* Booleans and numbers as spreadsheets write them.  Each reader takes trimmed text. */
#ifndef LOADER_CSV_CELL_H
#define LOADER_CSV_CELL_H

#include <stdbool.h>
#include <stddef.h>

extern int csv_count_cells(const char *cells, size_t length);
extern size_t csv_trim(const char **cell);
extern bool csv_is_missing(const char *text, size_t length);
extern bool csv_read_boolean(const char *text, size_t length, bool *value);
extern bool csv_read_double(const char *text, size_t length, double *value);
extern bool csv_read_integer(const char *text, size_t length, double *value);

#endif
