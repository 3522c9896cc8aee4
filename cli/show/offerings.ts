import { stringify } from 'yaml';
import { sizeText, valueText } from '../../client/wording.ts';
import { type OfferingView, rangeOf } from '../../model/offering.ts';
import { type Colors, plain } from '../terminal.ts';
import { facts, type Listing, moment, paragraphs, table } from './format.ts';

const teamsOf = ({ teams }: OfferingView) => (teams ? teams.join(', ') || 'none' : 'all');

export function offeringList(offerings: OfferingView[]): Listing {
  const rows = offerings.map((each) => [
    each.name,
    String(each.version),
    teamsOf(each),
    each.lease,
    sizeText(each.usualSize),
    each.description,
  ]);
  return {
    headings: ['name', 'version', 'teams', 'lease', 'size', 'description'],
    rows,
    none: 'There are no offerings.',
  };
}

export function offeringDetails(colors: Colors, offering: OfferingView): string {
  const { name, version, description, endpoint, lease, usualSize, spec, history } = offering;
  const inputs = Object.entries(offering.inputs).map(([input, schema]) => [
    input,
    rangeOf(schema),
    schema.default === undefined ? 'required' : valueText(schema.default),
    schema.description ?? schema.title,
  ]);
  const yaml = (value: object) =>
    stringify(value, { lineWidth: 0 }).trimEnd().split('\n').map(plain).join('\n');
  return paragraphs(
    facts(colors, {
      Offering: `${name}, version ${version}`,
      Description: description,
      Teams: teamsOf(offering),
      Endpoint: endpoint,
      Lease: lease ?? 'the team’s default',
      'Usual size': sizeText(usualSize),
    }),
    inputs.length > 0 && table(colors, ['input', 'takes', 'default', 'description'], inputs),
    spec && yaml({ spec, size: offering.size }),
    history &&
      table(
        colors,
        ['version', 'change', 'at', 'by', 'reason'],
        history.map((edit) => [String(edit.version), edit.change, moment(edit.at), edit.actor, edit.reason]),
      ),
  );
}
