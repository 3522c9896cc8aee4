// A provision's form is kept once it is sent, so that a failure can be mended where it was typed.
import { Link, useLocation, useSearchParams } from 'wouter';
import type { DeploymentSpec } from '../../../client/index.ts';
import { pages } from '../../../model/web-console.ts';
import { api } from '../../data/api.ts';
import { once } from '../../data/idempotency.ts';
import { useFollow } from '../../shell/following.tsx';
import { useDraft, useDrafts } from '../../ui/drafts.tsx';
import type { Values } from '../../ui/form.tsx';
import { Note } from '../../ui/note.tsx';
import { mayHoldSecret } from './template-parameters.ts';

const withholds = (key: string, value: string) => key.endsWith('template.content') && mayHoldSecret(value);
const sentFor = (deploymentId: string) => `sent ${deploymentId}`;

/** The form that is at `address`, and the way to send it. */
export function useProvisionForm(address: string, initial: Values) {
  const again = useSearchParams()[0].get('again');
  const draft = useDraft(again ? sentFor(again) : address, initial, withholds);
  const [drafts, follow, [, navigate]] = [useDrafts(withholds), useFollow(), useLocation()];

  async function provision(spec: DeploymentSpec) {
    const operation = await once(spec.name, spec, (idempotencyKey) =>
      api.provision(spec, { idempotencyKey }),
    );
    draft.discard();
    drafts(sentFor(operation.deploymentId)).save({ ...draft.values, address });
    follow(operation);
    navigate(pages.operation(operation.id));
  }
  return { draft, provision };
}

/** Only in the tab that the deployment was asked for from. */
export function EditAgain({ deploymentId }: { deploymentId: string }) {
  const address = useDrafts()(sentFor(deploymentId)).read()?.address;
  return (
    address && (
      <Link href={`${address}?again=${deploymentId}`} className="button">
        Edit and try again
      </Link>
    )
  );
}

/** A failed deployment has to be destroyed to free its name, and its form is wanted after that. */
export function MakeAgain({ deploymentId }: { deploymentId: string }) {
  return (
    useDrafts()(sentFor(deploymentId)).read() && (
      <Note
        tone="info"
        title="The form that it was made from is still here"
        actions={<EditAgain deploymentId={deploymentId} />}
      />
    )
  );
}
