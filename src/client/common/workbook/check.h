/* libxlsxwriter does not check writes to its own files, and on a full disk packs what got there. */
#ifndef CLIENT_WORKBOOK_CHECK_H
#define CLIENT_WORKBOOK_CHECK_H

#include <stdbool.h>

/* Whether each part ends the XML element that it began, and the sheets have so many rows in all. */
extern bool workbook_is_whole(const char *path, long rows);

#endif
