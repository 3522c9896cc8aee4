import { useState } from 'react';
import type { Deployment } from '../../../client/index.ts';
import { invalidInput } from '../../../model/problem.ts';
import { api, codeOf, readAgain } from '../../data/api.ts';
import { holds, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { RestoredNote, useDialogDraft } from '../../ui/drafts.tsx';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { tagsIn, textIn } from '../../ui/typed.ts';
import { isGone } from '../concerns.ts';
import { ScheduleField } from '../schedules/schedule-field.tsx';
import { clashes, type Edits, editsBetween, patchOver } from './edits.ts';

/** For those who may change the settings. */
export function SettingsButton({ deployment, text }: { deployment: Deployment; text: string }) {
  // The deployment as it was when the dialog opened, which is what its fields are compared with.
  const [edited, edit] = useState<Deployment>();
  if (!holds(useMe(), 'operator', deployment.team) || isGone(deployment)) return null;
  return (
    <>
      <Button onClick={() => edit(deployment)}>{text}</Button>
      {edited && <SettingsDialog deployment={edited} close={() => edit(undefined)} />}
    </>
  );
}

function SettingsDialog({ deployment, close }: { deployment: Deployment; close: () => void }) {
  const { name, team, owner, schedule, tags } = deployment;
  // A tag of several lines would be read back as several tags, so it is not shown, and stays as it is.
  const shownTags = Object.entries(tags)
    .map((pair) => pair.join('='))
    .filter((line) => !/[\r\n]/.test(line))
    .join('\n');
  const draft = useDialogDraft(`${deployment.id} settings`, {
    owner,
    schedule: schedule ?? '',
    tags: shownTags,
    protected: deployment.protected ? 'true' : '',
  });
  const { values, bind } = draft;
  // As the person last knew it: when the dialog opened, or when they were told of a clash.
  const [known, setKnown] = useState(deployment);

  /** A colleague's change since `read` is kept, unless it is to the same thing. Then the person decides. */
  async function save(edits: Edits, read: Deployment): Promise<void> {
    try {
      await api.patch(name, patchOver(read, edits), { ifMatch: read.version });
    } catch (error) {
      if (codeOf(error) !== 'precondition-failed') throw error;
      const latest = await api.deployment(name);
      if (latest.id !== read.id || latest.version === read.version) throw error;
      const [clash, ...more] = clashes(edits, editsBetween(read, latest));
      if (!clash) return save(edits, latest);
      setKnown(latest);
      throw invalidInput(clash, ...more);
    }
  }

  async function submit() {
    const edits = editsBetween(
      { ...deployment, tags: tagsIn(shownTags) },
      {
        owner: textIn(values.owner) ?? '',
        schedule: textIn(values.schedule) ?? null,
        protected: values.protected === 'true',
        tags: tagsIn(values.tags),
      },
    );
    if (Object.keys(patchOver(known, edits)).length > 0) await save(edits, known);
    readAgain();
    close();
  }

  return (
    <Dialog title={`Settings: ${name}`} close={close}>
      <Form submit={submit} submitText="Save" cancel={close}>
        <RestoredNote draft={draft} />
        <ScheduleField team={team} {...bind('schedule')} />
        <Field
          label="Owner"
          hint="An email address here is sent the lease’s warnings."
          isRequired
          {...bind('owner')}
        />
        <Field label="Tags" kind="lines" hint="One key=value on each line." {...bind('tags')} />
        <Field
          label="Protected"
          kind="checkbox"
          hint="Refuses every request that would delete something."
          {...bind('protected')}
        />
      </Form>
    </Dialog>
  );
}
