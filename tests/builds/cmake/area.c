#include "area.h"

#include <math.h>

double area(const double sides[SIDES]) {
  double half = (sides[0] + sides[1] + sides[2]) / 2, product = half;
  for (int i = 0; i < SIDES; i++) product *= half - sides[i];
  return sqrt(product);
}
