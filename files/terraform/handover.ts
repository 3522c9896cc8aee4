// How Terraform lets go of what Tenure has taken over, without destroying it.
import { resourceOf } from './address.ts';
import type { StateResource } from './state.ts';

export interface Handover {
  /** For a POSIX shell. */
  commands: string[];
  /** For Terraform 1.7 and later. A block takes every instance of a resource, so there is none for a part of one. */
  removedBlocks: string[];
  /** Resources of which some instances stay, or may. */
  partlyMoved: string[];
  /** What stays in the state, and depends on what leaves it. */
  dependents: { address: string; dependsOn: string[] }[];
}

/** Without the `state`, nothing is known of other instances or of dependents. */
export function handoverOf(moved: string[], state: StateResource[] | undefined): Handover {
  const addresses = new Set(moved);
  const resources = new Set(moved.map(resourceOf));
  const staying = state?.filter(({ address, isDeposed }) => isDeposed || !addresses.has(address));
  const inDoubt =
    staying?.map(({ address }) => address) ?? moved.filter((address) => address !== resourceOf(address));
  const partlyMoved = new Set(inDoubt.map(resourceOf).filter((resource) => resources.has(resource)));

  return {
    commands: [...addresses].map((address) => `terraform state rm ${shellWord(address)}`),
    removedBlocks: [...resources].filter((resource) => !partlyMoved.has(resource)).map(removedBlock),
    partlyMoved: [...partlyMoved],
    dependents: (staying ?? [])
      .map(({ address, dependsOn }) => ({
        address,
        dependsOn: dependsOn.map(resourceOf).filter((other) => resources.has(other)),
      }))
      .filter(({ dependsOn }) => dependsOn.length > 0),
  };
}

function shellWord(text: string): string {
  return /^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

function removedBlock(resource: string): string {
  return ['removed {', `  from = ${resource}`, '  lifecycle {', '    destroy = false', '  }', '}'].join('\n');
}
