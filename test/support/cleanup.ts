import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const pending = [];

/** Runs after the current test, the last one registered first. */
export function afterTest(change) {
  pending.push(change);
}

export async function cleanUp() {
  const failures = [];
  for (const change of pending.splice(0).reverse()) {
    try {
      await change();
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

export function temporaryFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'tenure-test-'));
  afterTest(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
