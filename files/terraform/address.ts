// Addresses as Terraform writes them, such as module.app["eu"].vcd_vapp_vm.web[0].

const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;

export function addressOf(
  module: string | undefined,
  type: string,
  name: string,
  key?: string | number | null,
): string {
  const index = key === undefined || key === null ? '' : `[${typeof key === 'number' ? key : quoted(key)}]`;
  return `${module ? `${module}.` : ''}${type}.${name}${index}`;
}

/** The resource that an address is an instance of. Dependencies and `removed` blocks know no instances. */
export function resourceOf(address: string): string {
  return address.replaceAll(INSTANCE_KEY, '');
}

export function typeOf(address: string): string {
  return resourceOf(address).split('.').at(-2) ?? '';
}

export function isAddress(text: string): boolean {
  return (
    /^[\p{L}_][\p{L}\p{M}\p{N}_-]*(\.[\p{L}\p{M}\p{N}_-]+)+$/u.test(resourceOf(text)) && !/\p{Cc}/u.test(text)
  );
}

const escapes: Record<string, string> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '"': '\\"',
  '\\': '\\\\',
  '${': '$${',
  '%{': '%%{',
};

/** An HCL string, in which `${` and `%{` would begin a template. */
function quoted(text: string): string {
  const byCode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `"${text.replaceAll(/[$%]\{|["\\\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (found) => escapes[found] ?? byCode(found))}"`;
}
