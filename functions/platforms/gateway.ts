// A load balancer, a firewall or a proxy answers for the platform with a page that is meant for people.

const MOST_READ = 20_000;
const MOST_SHOWN = 300;

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: ' ' };

/** The words of an HTML page or of plain text. JSON and XML are the platform's own, and give nothing here. */
export function gatewayReason(body: string): string | undefined {
  const start = body.slice(0, MOST_READ).trim();
  const isPage = /^(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|title|h1)\b/i.test(start);
  if (!isPage && /^[<[{"]/.test(start)) return undefined;

  const lines = start
    .replaceAll(/<(script|style)\b[^]*?(<\/\1>|$)|<!--[^]*?(-->|$)/gi, '')
    .split(/<\/?(?:title|h\d|p|div|br|hr|li|tr|center|body)\b[^<>]*>/i)
    .map((line) =>
      line
        .replaceAll(/<[^<>]*>/g, ' ')
        .replaceAll(/&(#?\w+);/g, (whole, name: string) => entities[name] ?? whole)
        .replaceAll(/[\s\p{C}]+/gu, ' ')
        .trim(),
    );
  // The title is often the heading too.
  const words = [...new Set(lines.filter(Boolean))].map((line) => line.replace(/\.$/, '')).join('. ');
  return (words.length > MOST_SHOWN ? `${words.slice(0, MOST_SHOWN)}…` : words) || undefined;
}
