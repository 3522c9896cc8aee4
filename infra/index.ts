// What `tenure/cdk` exports.
export type { TenureProps } from './props.ts';
export { Tenure } from './tenure.ts';
