import { Refusal } from '../../../model/problem.ts';

export function azureAdapter(): never {
  throw new Refusal('unsupported', 'This platform has no adapter yet.');
}
