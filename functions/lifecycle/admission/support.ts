import type { ActionName, Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { invalidFields, Refusal } from '../../../model/problem.ts';
import { diskSettings, disksIn } from '../../../model/spec.ts';
import { manifestOf, whyUnsupported } from '../../platforms/manifests.ts';

/** Refuses an action that the deployment's platform can never take. */
export function checkSupported(record: DeploymentRecord, action: ActionName): void {
  const reason = whyUnsupported(record, action);
  if (reason)
    throw new Refusal('unsupported', reason, {
      remedy: { kind: 'list-actions', params: { deployment: record.name } },
    });
}

/** Refuses the settings that only some platforms have, so that no adapter passes over them in silence. */
export function checkSettingsAreTaken(
  { platform, endpoint }: Pick<DeploymentRecord, 'platform' | 'endpoint'>,
  request: Request,
): void {
  const { placesDisks, takesComponentProperties } = manifestOf(platform) ?? {};
  const spec = request.action === 'provision' || request.action === 'apply' ? request.spec : undefined;
  const machines = (request.action === 'add-machines' ? request.machines : spec?.machines) ?? [];
  const disks = request.action === 'add-disk' ? [{ ...request, prefix: '' }] : disksIn(machines);
  const errors = [
    ...(placesDisks ? [] : disks).flatMap((disk) =>
      diskSettings
        .filter((field) => disk[field])
        .map((field) => ({
          path: disk.prefix + field,
          message: `A disk on ${endpoint} has no such setting. Leave it out.`,
        })),
    ),
    ...(spec?.catalog && !takesComponentProperties ? machines : []).flatMap(({ properties }, index) =>
      properties
        ? { path: `machines[${index}].properties`, message: 'The catalog item decides this. Use its inputs.' }
        : [],
    ),
  ];
  if (errors.length > 0) throw invalidFields(errors);
}
