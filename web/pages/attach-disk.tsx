import { useQuery } from '@tanstack/react-query';
import type { KeptDiskView } from '../../client/index.ts';
import { act } from '../data/act.ts';
import { api } from '../data/api.ts';
import { useFollow } from '../shell/following.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useDialogDraft } from '../ui/drafts.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Loaded } from '../ui/states.tsx';
import { textIn } from '../ui/typed.ts';

export function AttachDialog({ disk, close }: { disk: KeptDiskView; close: () => void }) {
  const { values, bind } = useDialogDraft(`attach ${disk.id}`, {});
  const follow = useFollow();
  const within = { team: disk.team, endpoint: disk.endpoint };
  const fleet = useQuery({
    queryKey: ['deployments', within],
    queryFn: () => api.deployments(within),
    refetchInterval: false,
  });
  const candidates = (fleet.data ?? [])
    .filter(
      ({ team, endpoint, placement, actions }) =>
        team === disk.team &&
        endpoint === disk.endpoint &&
        placement === disk.placement &&
        actions.includes('attach-disk'),
    )
    .flatMap((deployment) =>
      deployment.machines.map(({ name, platformId }) => ({
        deployment,
        value: platformId,
        text: `${deployment.name} / ${name}`,
      })),
    );
  const chosen = candidates.find(({ value }) => value === values.machines);

  async function submit() {
    if (!chosen) return;
    follow(
      await act(chosen.deployment, {
        action: 'attach-disk',
        machines: [chosen.value],
        disk: disk.id,
        name: textIn(values.name),
      }),
    );
    close();
  }
  return (
    <Dialog title={`Attach disk: ${disk.name}`} close={close}>
      <Form submit={submit} submitText="Attach disk" cancel={close} isReady={chosen !== undefined}>
        <Loaded query={fleet}>
          {() => (
            <Field
              label="Machine"
              options={[
                { value: '', text: candidates.length > 0 ? 'Choose…' : 'There is none' },
                ...candidates,
              ]}
              hint={`The disk can go to a machine of the team ${disk.team} on ${disk.endpoint}, in ${disk.placement}.`}
              {...bind('machines')}
            />
          )}
        </Loaded>
        <Field label="New name" hint="Left blank, it keeps its name." {...bind('name')} />
      </Form>
    </Dialog>
  );
}
