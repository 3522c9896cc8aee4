// The parts of vRA 7's answers that Tenure reads. Releases differ, so little is required.
import * as z from 'zod';
import { Inputs } from '../../../model/fields.ts';
import { sentence } from '../../../model/wording.ts';
import { gatewayReason } from '../gateway.ts';
import { parseJson } from '../http.ts';
import type { WireResponse } from '../transport.ts';

export const CONSUMER = '/catalog-service/api/consumer';
export const DEPLOYMENT_TYPE = 'composition.resource.type.deployment';

const text = z.string().nullish();
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** `code` is the product's own, not an HTTP status. A body may not be JSON at all. */
const ErrorBody = z
  .object({
    errors: z.array(
      z.object({ code: maybe(z.number()), source: maybe(z.string()), message: text, systemMessage: text }),
    ),
  })
  .catch({ errors: [] });

export const errorsIn = ({ body }: WireResponse) => ErrorBody.parse(parseJson(body)).errors;

/** The first error can be a generic one, with the field and the reason in those that follow, or in `systemMessage`. */
export function reasonIn(response: WireResponse): string {
  const reasons = errorsIn(response).flatMap(({ source, message, systemMessage }) => {
    const words = message && systemMessage?.includes(message) ? [message] : [message, systemMessage];
    const reason = words.flatMap((each) => (each ? sentence(each) : [])).join(' ');
    return reason ? (source ? `${source}: ` : '') + reason : [];
  });
  return sentence(
    [...new Set(reasons)].join(' ').slice(0, 2000) ||
      (gatewayReason(response.body) ?? 'The platform gave no reason'),
  );
}

const PageCounts = z.object({ totalElements: z.number(), totalPages: z.number() });

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ content: z.array(item), metadata: PageCounts });

export const Group = z.object({ id: z.string(), name: z.string() });
export type Group = z.infer<typeof Group>;

export const CatalogItem = z
  .object({
    catalogItemId: z.string(),
    name: z.string(),
    description: text,
    entitledOrganizations: listOf(z.object({ subtenantRef: text, subtenantLabel: text })),
    outputResourceTypeRef: z.object({ id: z.string() }).nullish(),
  })
  .transform((item) => ({ ...item, id: item.catalogItemId }));
export type CatalogItem = z.infer<typeof CatalogItem>;

/** Every change is one of these, fetched, filled in and posted back with all that we do not understand. */
export const Template = z.looseObject({ requestedFor: text, description: text, reasons: text, data: Inputs });
export type Template = z.infer<typeof Template>;

export const Request = z.object({
  id: z.string(),
  phase: z.string(),
  state: text,
  description: text,
  reasons: text,
  requestedItemName: text,
  requestCompletion: z.object({ completionDetails: text }).nullish(),
});
export type Request = z.infer<typeof Request>;

export const Action = z.object({ id: z.string(), name: z.string(), type: text, bindingId: text });
export type Action = z.infer<typeof Action>;

const Entry = z.object({ key: z.string(), value: z.object({ value: z.unknown().optional() }).nullish() });

/** What a resource has in either of its shapes. The request is the one that made it, and 7.1 lacks its state. */
const inEitherShape = {
  name: z.string(),
  requestId: text,
  requestState: text,
  lease: z.object({ end: maybe(z.coerce.date().min(1)) }).nullish(),
};

const MachineStatus = maybe(z.string());

/** A resource as `/resources` has it. Its own `status` is always ACTIVE, and a machine's is among its entries. */
export const Resource = z
  .object({
    ...inEitherShape,
    id: z.string(),
    description: text,
    operations: listOf(Action).catch([]),
    pendingRequests: listOf(z.object({ id: text, requestedBy: text }).catch({})),
    resourceData: z.object({ entries: listOf(Entry) }).nullish(),
  })
  .transform(({ resourceData, ...rest }) => ({
    ...rest,
    status: MachineStatus.parse(
      resourceData?.entries.find(({ key }) => key === 'MachineStatus')?.value?.value,
    ),
  }));
export type Resource = z.infer<typeof Resource>;

/** A resource as `/resourceViews` has it, where `status` is a machine's. */
export const View = z
  .object({
    ...inEitherShape,
    resourceId: z.string(),
    resourceType: z.string(),
    parentResourceId: text,
    hasChildren: z.boolean().nullish(),
    status: text,
    data: z
      .object({
        Component: maybe(z.string()),
        MachineCPU: maybe(z.number()),
        MachineMemory: maybe(z.number()),
        machineId: maybe(z.string()),
        ip_address: maybe(z.string()),
        DISK_VOLUMES: listOf(
          z.object({
            data: z.object({ DISK_INPUT_ID: z.string(), DISK_CAPACITY: z.number(), DISK_LABEL: text }),
          }),
        ),
        NETWORK_LIST: listOf(z.object({ data: z.object({ NETWORK_ADDRESS: text }) })),
        SNAPSHOT_LIST: listOf(z.unknown()),
      })
      .prefault({}),
  })
  .transform((view) => ({ ...view, id: view.resourceId }));
export type View = z.infer<typeof View>;
