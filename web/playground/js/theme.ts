// The choice of light or dark. It is kept apart from the work, as it is needed before the first paint and is not shared.
const KEY = "llathe-theme";

export function theme(): string {
  return document.documentElement.dataset.theme ?? "system";
}

export function applyTheme(): void {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
  } catch {
    // Storage is blocked, and the system decides.
  }
}

export function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // Storage is blocked, and the choice lasts for this visit.
  }
}
