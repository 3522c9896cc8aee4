// Reading JSON as Azure does: without regard to the case of its keys.
export type Json = string | number | boolean | null | Json[] | Fields;
export interface Fields {
  [key: string]: Json | undefined;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function same(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function at(value: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.reduce(
    (inner, key) =>
      isFields(inner) ? Object.entries(inner).find(([name]) => same(name, key))?.[1] : undefined,
    value,
  );
}

export function textAt(value: Json | undefined, ...keys: string[]): string {
  const found = at(value, ...keys);
  return found === undefined || found === null ? '' : asText(found);
}

export function fieldsAt(value: Json | undefined, ...keys: string[]): Fields {
  const found = at(value, ...keys);
  return isFields(found) ? found : {};
}

export function listAt(value: Json | undefined, ...keys: string[]): Json[] {
  const found = at(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function asText(value: Json): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function mapFields(fields: Fields, change: (value: Json, key: string) => Json | undefined): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value = null]) => [key, change(value, key)]));
}
