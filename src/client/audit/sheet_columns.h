/* What the writer of a sheet and its reader must agree on. */
#ifndef AUDIT_SHEET_COLUMNS_H
#define AUDIT_SHEET_COLUMNS_H

/* The headings that an import looks for.  They serve in both languages, and in any encoding. */
#define HEADING_WORK "OpenAlex"
#define HEADING_VERDICT "Verdict"
#define HEADING_NOTE "Note"
#define HEADING_KEY "Import"

/* Each key ends in this.  sql/store/code/78_audit_sheets.sql makes the keys, and reads them. */
#define KEY_END "§"

#endif
