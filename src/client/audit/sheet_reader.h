/* Finds the cells that matter in a sheet that was saved as CSV.  The server says what they mean. */
#ifndef AUDIT_SHEET_READER_H
#define AUDIT_SHEET_READER_H

#include <json-c/json.h>

/* An array of {"row", "work", "verdict", "note", "key"}, without empty cells.  It may end the
 * program. */
extern json_object *read_sheet(const char *path, const char *text);

#endif
