/* Reads a value from a TOAST table a page at a time. */
#ifndef METACAN_FACTS_TOAST_H
#define METACAN_FACTS_TOAST_H

#include "utils/relcache.h"

typedef struct FactToast FactToast;

extern FactToast *fact_toast_open(Relation table);
extern void fact_toast_close(FactToast *reader);
extern struct varlena *fact_toast_copy(FactToast *reader, Datum stored);

#endif
