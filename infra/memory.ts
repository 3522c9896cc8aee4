/** Lambda gives a function a whole core at this size, and a share of one below it. */
export const WHOLE_CORE_MB = 1769;

/**
 * The tick admits a whole fleet's morning by itself, and the API has 29 seconds to accept the largest rollout.
 * The others mostly wait on a network, and the limits on a platform's answer (LARGEST_ANSWER_MIB and
 * MOST_XML_NODES) are set to fit in their size.
 */
export function memoryMbOf(bundle: string): number {
  return bundle === 'tick' || bundle === 'api' ? WHOLE_CORE_MB : 512;
}
