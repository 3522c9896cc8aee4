import { Refusal } from '../../../model/problem.ts';

export function vra7Adapter(): never {
  throw new Refusal('unsupported', 'This platform has no adapter yet.');
}
