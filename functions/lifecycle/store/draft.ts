import type { DeploymentRecord } from '../../../model/records/deployment.ts';

/** Holds a record's latest value through work that waits on a platform, until its owner saves it. */
export class Draft {
  constructor(public record: DeploymentRecord) {}

  /** Takes what a rule makes of the record. */
  apply<Rest extends unknown[]>(
    rule: (record: DeploymentRecord, ...rest: Rest) => DeploymentRecord,
    ...rest: NoInfer<Rest>
  ): void {
    this.record = rule(this.record, ...rest);
  }
}
