/* Where the rows come from.  Each of these opens the cursor metacan_export, and fills in the
 * export. */
#ifndef EXPORT_SOURCES_H
#define EXPORT_SOURCES_H

#include "client/export/options.h"

extern void open_works(Export *export, const Options *options);
extern void open_view(Export *export, const Options *options);

#endif
