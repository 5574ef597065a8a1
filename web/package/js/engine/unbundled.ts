/** Imports a module by a name that bundlers leave alone, such as one of Node's. */
export async function importUnbundled<T>(name: string): Promise<T> {
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as T;
}
