export_LIBS = -lxlsxwriter -lminizip
