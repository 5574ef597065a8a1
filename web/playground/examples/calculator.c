// A calculator by recursive descent. Call `calculate` with an expression such as 2*(3+4).
#include <stdio.h>

static int sum(const char **text);

static int atom(const char **text) {
  int value = 0;
  if (**text == '(') {
    ++*text;
    value = sum(text);
    *text += **text == ')';
    return value;
  }
  while (**text >= '0' && **text <= '9') value = value * 10 + (*(*text)++ - '0');
  return value;
}

static int product(const char **text) {
  for (int value = atom(text);;) switch (**text) {
    case '*': ++*text; value *= atom(text); break;
    case '/': ++*text; value /= atom(text); break;
    default: return value;
  }
}

static int sum(const char **text) {
  int value = product(text);
  while (**text == '+' || **text == '-') value += *(*text)++ == '+' ? product(text) : -product(text);
  return value;
}

int calculate(const char *expression) {
  const char *rest = expression ? expression : "6*7";
  printf("Calculating %s\n", rest);
  return sum(&rest);
}
