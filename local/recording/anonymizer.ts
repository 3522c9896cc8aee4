// Decides what in a platform's traffic is private. It sees everything twice: to learn what is, and then to replace it.
import type { Privacy } from '../../model/manifest.ts';
import { type Change, FIELD_NAME, PLAIN_TEXT } from './fields.ts';
import { shortNameOf, withoutNames } from './messages.ts';
import { StandIns } from './stand-ins.ts';

type Kind = 'secret' | 'name' | 'free-text' | 'constraint' | 'message' | 'vocabulary' | 'other';

/** What holds on every platform. Each pattern is tried on a field's path. */
const common = {
  vocabulary: /^(?!(.*\.)?(tags|variables)\.).*(type|typeId|status|state|code|\.rel|version)$/i,
  secrets:
    /(passw|passphrase|secret|token|credential|assertion|userData|customData|privateKey|connectionString)[^.]*(\.value|\.defaultValue)*$/i,
  names:
    /(^|\.)(owner(Name)?|ownedBy|(created|updated|lastUpdated|lastModified|requested|approved)By|user(Name)?|hostName|computerName)$|(fqdn|email)$/i,
  freeText: /(^|\.)(description|reasons?|notes)$|(^|\.)tags(ToMatch)?\./i,
  constraints: /(^|\.)constraints(\.(.*\.)?expression)?$/,
  messages: /(messages?|details?|error(_description)?|stackTrace)$/i,
};
/** In what a trial was given. */
const given = {
  names: /^trial\.spec\.(name|machines\.(name|hostname))$/,
  secrets:
    /^trial\.(inputs|spec\.(\w+\.(inputs|parameters)|machines\.(.*\.)?(userData|properties|customization)))\b/,
  freeText: /^trial\.spec\.template\.content\./,
};
const hostsAndAddresses = /(?<=:\/\/)[\w.-]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+/g;
const secretsInText = /(?<=(?:password|pwd|secret|token|AccountKey|[?&]sig|[?&]code)=)[^&;\s"']+/gi;
/** A field that is named for a host, a user or a resource, and not by the platform. */
const namesInFieldNames = /^[a-z\d-]+(\.[a-z\d-]+){2,}$|\w@|\//;
/** What follows the key in `key:value:soft`. A tag's key stays, here as in a list of tags. */
const valueInConstraint = /(?<=:)(?!(soft|hard)$)[^:]+/g;

/** A switch, a count or a size in MB tells nothing, and a replay needs them. */
const isHarmless = (value: string) =>
  /^(|true|false|\d{1,3})$/i.test(value) || (/^\d{4,6}$/.test(value) && Number(value) % 256 === 0);

export class Anonymizer {
  private readonly names = new Set<string>();
  private readonly shortNames = new Set<string>();
  private readonly secrets = new Set<string>();
  private standIns?: StandIns;

  constructor(private readonly privacy: Privacy) {}

  readonly learn: Change = (path, value, route) => {
    const kind = this.kindOf(path, value, route);
    if (kind === 'secret' && !isHarmless(value)) this.secrets.add(value);
    if (kind === 'name') this.learnName(value);
    if (kind !== 'other' && kind !== 'message') return value;
    for (const [secret] of value.matchAll(secretsInText)) this.secrets.add(secret);
    for (const pattern of [hostsAndAddresses, this.privacy.namesInIds ?? []].flat())
      for (const [name] of value.matchAll(pattern)) this.learnName(name);
    return value;
  };

  readonly replace: Change = (path, value, route) => {
    const standIns = (this.standIns ??= this.allStandIns());
    const kind = this.kindOf(path, value, route);
    // An input can be a word such as `data`, and the fields of that name have to stay.
    if (path === FIELD_NAME && /^[a-z]+$/i.test(value)) return value;
    if (kind === 'vocabulary' && !this.secrets.has(value)) return value;
    if (isHarmless(value)) return value;
    if (kind === 'secret') return standIns.forSecret(value);
    if (kind === 'free-text') return standIns.forWords(standIns.replaceIn(value));
    if (kind === 'message') return withoutNames(value, standIns, this.shortNames);
    if (kind === 'constraint')
      return value.replaceAll(valueInConstraint, (part) => standIns.forWords(standIns.replaceIn(part)));
    // The platform's own words are at the odd places.
    const { ownWords } = this.privacy;
    const parts = ownWords && !/\s/.test(value) ? value.split(ownWords) : [value];
    return parts.map((part, index) => (index % 2 ? part : standIns.replaceIn(part))).join('');
  };

  private learnName(name: string): void {
    this.names.add(name);
    this.shortNames.add(shortNameOf(name));
  }

  private allStandIns(): StandIns {
    const standIns = new StandIns();
    for (const name of this.names) standIns.addName(name);
    for (const secret of this.secrets) standIns.addSecret(secret);
    return standIns;
  }

  private kindOf(path: string, value: string, route?: string): Kind {
    const place = route ? `${route} ${path}` : path;
    const { secrets, names, freeText } = path.startsWith('trial.') ? given : this.privacy;
    if (path === FIELD_NAME) return kindOfFieldName(value);
    if (names.test(place)) return 'name';
    if (secrets.test(place)) return 'secret';
    if (common.vocabulary.test(path)) return /\s.*\s.*\s/.test(value) ? 'message' : 'vocabulary';
    if (common.secrets.test(path)) return 'secret';
    if (freeText?.test(place)) return 'free-text';
    if (common.names.test(path)) return 'name';
    if (common.freeText.test(path)) return 'free-text';
    if (common.constraints.test(path)) return 'constraint';
    return path === PLAIN_TEXT || common.messages.test(path) ? 'message' : 'other';
  }
}

function kindOfFieldName(name: string): Kind {
  if (!namesInFieldNames.test(name)) return 'vocabulary';
  return name.includes('/') ? 'other' : 'name';
}
