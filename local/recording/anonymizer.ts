// Decides what in a platform's traffic is private. It sees everything twice: to learn what is, and then to replace it.
import type { Privacy } from '../../model/manifest.ts';
import { type Change, FIELD_NAME } from './fields.ts';
import { StandIns } from './stand-ins.ts';

type Kind = 'secret' | 'name' | 'free-text' | 'vocabulary' | 'other';

/** What holds on every platform. Each pattern is tried on a field's path. */
const common = {
  vocabulary: /(type|typeId|status|state|code|\.rel|version)$/i,
  secrets:
    /(passw|secret|token|credential|assertion|userData|customData|privateKey|connectionString)[^.]*(\.value|\.defaultValue)*$/i,
  names:
    /(^|\.)(owner(Name)?|ownedBy|(created|updated|lastUpdated|lastModified|requested)By|user(Name)?|hostName|computerName|fqdn)$/i,
  freeText: /(^|\.)(description|reasons?|notes)$|(^|\.)tags\./i,
};
/** In what a trial was given. */
const given = {
  names: /^trial\.spec\.(name|machines\.(name|hostname))$/,
  secrets:
    /^trial\.(inputs|spec\.(\w+\.(inputs|parameters)|machines\.(.*\.)?(userData|properties|customization)))\b/,
  freeText: /^trial\.spec\.template\.content\./,
};
const hostsAndAddresses = /(?<=:\/\/)[\w.-]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+/g;

/** A switch, a count or a size in MB tells nothing, and a replay needs them. */
const isHarmless = (value: string) =>
  /^(|true|false|\d{1,3})$/i.test(value) || (/^\d{4,6}$/.test(value) && Number(value) % 256 === 0);

export class Anonymizer {
  private readonly names = new Set<string>();
  private readonly secrets = new Set<string>();
  private standIns?: StandIns;

  constructor(private readonly privacy: Privacy) {}

  readonly learn: Change = (path, value, route) => {
    const kind = this.kindOf(path, route);
    if (kind === 'secret' && !isHarmless(value)) this.secrets.add(value);
    if (kind === 'name') this.names.add(value);
    if (kind === 'other')
      for (const pattern of [hostsAndAddresses, this.privacy.namesInIds ?? []].flat())
        for (const [name] of value.matchAll(pattern)) this.names.add(name);
    return value;
  };

  readonly replace: Change = (path, value, route) => {
    const standIns = (this.standIns ??= this.allStandIns());
    const kind = this.kindOf(path, route);
    if (kind === 'vocabulary' && !this.secrets.has(value)) return value;
    if (isHarmless(value)) return value;
    if (kind === 'secret') return standIns.forSecret(value);
    if (kind === 'free-text') return standIns.forWords(standIns.replaceIn(value));
    // The platform's own words are at the odd places.
    const parts = this.privacy.ownWords ? value.split(this.privacy.ownWords) : [value];
    return parts.map((part, index) => (index % 2 ? part : standIns.replaceIn(part))).join('');
  };

  private allStandIns(): StandIns {
    const standIns = new StandIns();
    for (const name of this.names) standIns.addName(name);
    for (const secret of this.secrets) standIns.addSecret(secret);
    return standIns;
  }

  private kindOf(path: string, route?: string): Kind {
    const place = route ? `${route} ${path}` : path;
    const { secrets, names, freeText } = path.startsWith('trial.') ? given : this.privacy;
    if (path === FIELD_NAME) return 'vocabulary';
    if (names.test(place)) return 'name';
    if (secrets.test(place)) return 'secret';
    if (common.vocabulary.test(path)) return 'vocabulary';
    if (common.secrets.test(path)) return 'secret';
    if (freeText?.test(place)) return 'free-text';
    if (common.names.test(path)) return 'name';
    return common.freeText.test(path) ? 'free-text' : 'other';
  }
}
