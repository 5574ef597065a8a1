; Arithmetic helpers for finished modules.
