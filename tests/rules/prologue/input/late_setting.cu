// After code, a setting is too late to move the prologue.
int first;
#define NDEBUG
