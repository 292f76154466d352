load_LIBS = -lcsv -lz

# json-c allocates for every value; mimalloc, where it is installed, saves a fifth of its time.
load_LIBS += $(if $(filter /%,$(shell $(CC) -print-file-name=libmimalloc.so)),-lmimalloc)
