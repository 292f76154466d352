/* Institutions, funders and keywords come as one text each, with "; " between the names. */
#ifndef MC_NAME_LIST_H
#define MC_NAME_LIST_H

#include <stddef.h>

#define MC_NAME_SEPARATOR "; "
#define MC_NAME_SEPARATOR_LENGTH 2

/* If this is less than the list's length, a separator and the next name follow. */
extern size_t mc_first_name_length(const char *list, size_t length);

#endif
