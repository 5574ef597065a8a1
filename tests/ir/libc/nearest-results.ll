; `exp`, `log` and `pow` give the nearest number, when they are called and when they are folded.
; RUN: llathe run -O0 %s --invoke all
; OUT: 2.718281828459045 1.0986122886681098 4.3267487109222245 1e22 -0.0
; RUN: llathe run --interpret -O0 %s --invoke all
; OUT: 2.718281828459045 1.0986122886681098 4.3267487109222245 1e22 -0.0
; RUN: llathe run --interpret -passes=instcombine %s --invoke all
; OUT: 2.718281828459045 1.0986122886681098 4.3267487109222245 1e22 -0.0
define [5 x double] @all() {
  %e = call double @exp(double 1.0)
  %log = call double @log(double 3.0)
  %root = call double @pow(double 3.0, double 0x3FF5555555555555)
  %exact = call double @pow(double 10.0, double 22.0)
  %tiny = call double @pow(double -10.0, double -401.0)
  %a = insertvalue [5 x double] poison, double %e, 0
  %b = insertvalue [5 x double] %a, double %log, 1
  %c = insertvalue [5 x double] %b, double %root, 2
  %d = insertvalue [5 x double] %c, double %exact, 3
  %all = insertvalue [5 x double] %d, double %tiny, 4
  ret [5 x double] %all
}

declare double @exp(double)
declare double @log(double)
declare double @pow(double, double)
