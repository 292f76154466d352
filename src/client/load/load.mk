load_LIBS = -lcsv -lz
