// A platform's messages say what went wrong, so their plain words stay. They can also name what no field does.
import type { StandIns } from './stand-ins.ts';

/** Words that are joined by marks, such as `esx07.corp.example` or `CORP\ada`, and single ones. */
const TERM = /[\p{L}\p{N}]+(?:[-_.\\@]+[\p{L}\p{N}]+)*/gu;
const harmless = [
  /^\p{L}+$/u,
  // A number, an address or a time, and an id.
  /^[\d.TZ-]+$/,
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  // The platform's own: `SHOULD_RETRY`, `Cloud.vSphere.Machine` or `java.io.IOException`.
  /^[A-Z]+(_[A-Z]+)+$/,
  /^(Cloud|Deployment|Infrastructure|Microsoft|java|com\.vmware)\.[\w.]+$/,
];

/** `shortNames` are in lower case. */
export function withoutNames(message: string, standIns: StandIns, shortNames: Set<string>): string {
  return standIns.replaceIn(message).replaceAll(TERM, (term) => {
    const stays = harmless.some((pattern) => pattern.test(term)) && !shortNames.has(term.toLowerCase());
    return stays ? term : standIns.forWords(term);
  });
}

/** What a message may call `ada@corp.example`, `CORP\ada` or `ledger.corp.example`. */
export function shortNameOf(name: string): string {
  const withoutDomain = name.slice(name.lastIndexOf('\\') + 1);
  return (withoutDomain.split(/[@.]/, 1)[0] ?? '').toLowerCase();
}
