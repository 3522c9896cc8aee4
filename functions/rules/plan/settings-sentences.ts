// What the trail says of a change to a deployment's settings.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentPatch } from '../../../model/spec.ts';
import { timeText } from '../../../model/wording.ts';

export function settingSentence({ field, to }: PlannedChange): string {
  const text = typeof to === 'string' ? to : undefined;
  switch (field) {
    case 'protected':
      return `Protection was turned ${to ? 'on' : 'off'}.`;
    case 'failure':
      return 'The last failure was dismissed.';
    case 'management':
      return to === 'observe'
        ? 'Tenure now only observes the deployment.'
        : 'Tenure now manages the deployment.';
    case 'tags': {
      const tags = Object.entries(to as NonNullable<DeploymentPatch['tags']>).map((pair) => pair.join('='));
      return tags.length > 0 ? `The tags are now ${tags.join(', ')}.` : 'The deployment now has no tags.';
    }
    case 'lease.expiresAt':
      return text ? `The lease now ends at ${timeText(text)}.` : 'The deployment now has no lease.';
    case 'lease.grace':
      return text ? `The grace is now ${text}.` : 'The deployment now has no grace.';
    default:
      return text ? `The ${field} is now ${text}.` : `The deployment now has no ${field}.`;
  }
}
