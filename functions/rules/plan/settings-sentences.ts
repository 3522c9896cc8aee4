// What the trail says of a change to a deployment's settings.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentPatch } from '../../../model/spec.ts';

export function settingSentence({ field, to }: PlannedChange): string {
  const text = typeof to === 'string' ? to : undefined;
  switch (field) {
    case 'protected':
      return `Protection was turned ${to ? 'on' : 'off'}.`;
    case 'failure':
      return 'Its last failure was dismissed.';
    case 'management':
      return to === 'observe' ? 'Tenure now only observes it.' : 'Tenure now manages it.';
    case 'tags': {
      const tags = Object.entries(to as NonNullable<DeploymentPatch['tags']>).map((pair) => pair.join('='));
      return tags.length > 0 ? `Its tags are now ${tags.join(', ')}.` : 'It now has no tags.';
    }
    case 'lease.expiresAt':
      return text ? `Its lease now ends at ${text}.` : 'It now has no lease.';
    case 'lease.grace':
      return text ? `Its grace is now ${text}.` : 'It now has no grace.';
    default:
      return text ? `Its ${field} is now ${text}.` : `It now has no ${field}.`;
  }
}
