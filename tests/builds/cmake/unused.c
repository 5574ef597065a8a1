// The link fails if it takes this member of the archive.
void missing(void);
__attribute__((constructor)) void unused(void) { missing(); }
