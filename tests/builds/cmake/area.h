#define SIDES 3

#ifdef __cplusplus
extern "C"
#endif
double area(const double sides[SIDES]);
