/** One value in the browser's storage. */
export function stored<Value>(storage: Storage, name: string) {
  const key = `tenure.${name}`;
  return {
    key,
    get(): Value | undefined {
      const text = storage.getItem(key);
      return text === null ? undefined : (JSON.parse(text) as Value);
    },
    set: (value: Value) => storage.setItem(key, JSON.stringify(value)),
    clear: () => storage.removeItem(key),
  };
}
