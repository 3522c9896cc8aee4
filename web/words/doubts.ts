// Values that are legal, and more likely a slip of the unit than meant.
import { countOf } from '../../model/wording.ts';

/** The question to ask about what was typed, if there is one. */
export type Doubt = (typed: string) => string | undefined;

const LEAST_USUAL_MEMORY_MB = 256;
const MOST_USUAL_MEMORY_GB = 384;
const MOST_USUAL_CPUS = 64;
const MOST_USUAL_DISK_GB = 8192;

const tooLittle = (memoryMb: number) =>
  memoryMb > 0 && memoryMb < LEAST_USUAL_MEMORY_MB
    ? `That is ${Math.round(memoryMb)} MB, and few systems start with so little.`
    : undefined;

export const aboutMemoryGb: Doubt = (typed) =>
  Number(typed) > MOST_USUAL_MEMORY_GB
    ? `That is ${typed} GB, not MB. ${typed} MB would be ${Number((Number(typed) / 1024).toFixed(2))} here.`
    : tooLittle(Number(typed) * 1024);

const aboutMemoryMb: Doubt = (typed) => tooLittle(Number(typed));

export const aboutCpus: Doubt = (typed) =>
  Number(typed) > MOST_USUAL_CPUS ? `Few hosts have ${typed} CPUs.` : undefined;

export const aboutDiskGb: Doubt = (typed) =>
  Number(typed) > MOST_USUAL_DISK_GB
    ? `That is ${Math.round(Number(typed) / 1024)} TB, and a disk cannot shrink again.`
    : undefined;

/** A platform's own input has only its label to say what it measures. */
export function doubtByLabel(label: string): Doubt | undefined {
  if (/\b(memory|RAM)\b.*\bMi?B\b/i.test(label)) return aboutMemoryMb;
  if (/\b(memory|RAM)\b.*\bGi?B\b/i.test(label)) return aboutMemoryGb;
  if (/\b(disk|size|capacity)\b.*\bGi?B\b/i.test(label)) return aboutDiskGb;
  return /\b(v?CPUs|CPU count)$/i.test(label) ? aboutCpus : undefined;
}

/** For how long something is kept before it is deleted. */
export const aboutTerm: Doubt = (typed) => {
  const minutes = Number(/^\s*(\d+)\s*m\s*$/i.exec(typed)?.[1]);
  return minutes <= 24 ? `That is ${countOf(minutes, 'minute')}. A month is 30d.` : undefined;
};
