/*
 * The bytes of a file, unzipped if it is gzip.  zlib's gzread() does that too, but passes in
 * silence over whatever follows the last member that it can recognise.
 */
#ifndef LOADER_GUNZIP_H
#define LOADER_GUNZIP_H

#include <stdint.h>
#include <sys/types.h>

#include "core/util/error.h"

typedef struct Gunzip Gunzip;

/* It takes over the descriptor, and adds to *bytes_read what it reads from it. */
extern Gunzip *gunzip_open(int descriptor, uint64_t *bytes_read);

/* Fills the buffer, unless the file ends first.  Returns how many bytes it got, or -1. */
extern ssize_t gunzip_read(Gunzip *file, char *buffer, size_t size, McError *error);
extern void gunzip_close(Gunzip *file);

#endif
