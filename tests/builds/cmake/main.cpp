#include <stdio.h>
#include <stdlib.h>

#include "area.h"

struct Triangle {
  double *sides = new double[SIDES];
  ~Triangle() { delete[] sides; }
};

int main(int, char **words) {
  Triangle triangle;
  for (int i = 0; i < SIDES; i++) triangle.sides[i] = atof(words[i + 1]);
  printf("%g\n", area(triangle.sides));
}
