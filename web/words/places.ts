// The API's paths, such as `machines[0].disks[1].sizeGb`, as a form would name them.
import { capitalised } from '../../model/wording.ts';

const words = new Map(
  Object.entries({
    by: 'extend by',
    cpus: 'CPUs',
    memoryMb: 'memory',
    sizeGb: 'size',
    platformId: 'id on the platform',
    expiresIn: 'delete it after',
    holdUntil: 'keep it so until',
    dependsOn: 'dependency',
  }),
);

/** `sshPublicKey` becomes "ssh public key". An abbreviation in capitals stays so. */
function inWords(name: string): string {
  const parts = name.split(/[_\s]+|(?<=[a-z\d])(?=[A-Z])/).filter(Boolean);
  return parts.map((part) => (/^[A-Z]{2}/.test(part) ? part : part.toLowerCase())).join(' ');
}

/** For an input that its platform gives no title. */
export const labelOf = (name: string) => capitalised(inWords(name)) || name;

/** Such as "Machine 1, disk 2, size". */
export function placeText(path: string): string {
  // What follows one of these is a name that someone chose, and may have dots of its own.
  const [, kind, name] = /(?:^|\.)(tag|input|parameter)s\.(.+)$/s.exec(path) ?? [];
  const counted = (text: string) =>
    text.replace(/\[(\d+)]\.?/g, (_, index: string) => ` ${Number(index) + 1} `);
  if (kind && name) return `${capitalised(kind)} ${counted(name).trim()}`;
  const steps = path.split('.').map((step) => {
    const [field = '', index] = step.split(/[[\]]/);
    const text = words.get(field) ?? inWords(field);
    return index ? `${text.replace(/s$/, '')} ${Number(index) + 1}` : text;
  });
  return capitalised(steps.join(', '));
}
