/* The roles between which setup() and register_release() move, and how they do so safely. */
#ifndef METACAN_ROLES_H
#define METACAN_ROLES_H

/* The role as which metacan_run_as() is running a statement, or InvalidOid. */
extern Oid metacan_acting_role;

extern Oid metacan_extension_owner(void);
extern Oid metacan_store_owner(void);
extern bool metacan_owns_database(void);
extern void metacan_lock_registry(void);
extern void metacan_run_as(Oid role, const char *statement, const char *parameter);

#endif
