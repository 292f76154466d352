export_LIBS = -lxlsxwriter
