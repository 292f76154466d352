/* What the fuzz targets share: properties that hold whatever the input was. */
#ifndef FUZZ_PROPERTIES_H
#define FUZZ_PROPERTIES_H

#include <assert.h>
#include <string.h>

#include "core/json/parse.h"
#include "core/json/tree.h"
#include "core/record/blob_reader.h"
#include "core/record/work_reader.h"

#ifdef NDEBUG
#error "the targets state their properties with assert()"
#endif

extern int LLVMFuzzerTestOneInput(const char *data, size_t size);

extern bool is_utf8(const char *text, size_t length);
extern void check_refusal(const McError *error);
extern bool same_prediction(const McPrediction *a, const McPrediction *b);
extern void check_prediction(const McPrediction *prediction);
extern void check_work(const McWork *work);

#endif
