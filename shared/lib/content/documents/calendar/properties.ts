import { decode } from '../../decode-text.ts';

export interface Property {
  name: string;
  parameters: Map<string, string>;
  value: string;
}

export function unfolded(text: string): string[] {
  const lines: string[][] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const parts = lines.at(-1) ?? [];
    // Outlook writes vCard 2.1, where an encoded value goes on after a closing equals sign.
    if (parts.at(-1)?.endsWith('=') && /^[^:]*QUOTED-PRINTABLE/i.test(parts[0] ?? ''))
      parts.push((parts.pop() ?? '').slice(0, -1), line);
    else if (/^[ \t]/.test(line)) parts.push(line.slice(1));
    else lines.push([line]);
  }
  return lines.map((parts) => parts.join(''));
}

/** Lenient on purpose: ical.js refuses a whole file for one bad line, and does not read Outlook's vCard 2.1. */
export function parseProperty(line: string): Property {
  const colon = line.replace(/"[^"]*"/g, (quoted) => ' '.repeat(quoted.length)).indexOf(':');
  const [name = '', ...written] = line.slice(0, Math.max(colon, 0)).match(/(?:"[^"]*"|[^;"]+)+/g) ?? [];
  const parameters = new Map<string, string>();
  for (const parameter of written) {
    const [, key = 'TYPE', value = ''] = /^(?:([\w-]+)=)?(.*)$/s.exec(parameter.replaceAll('"', '')) ?? [];
    parameters.set(key.toUpperCase(), [parameters.get(key.toUpperCase()), value].filter(Boolean).join(','));
  }
  let value = line.slice(colon + 1);
  if (written.some((parameter) => /QUOTED-PRINTABLE/i.test(parameter))) {
    const octets = value.replace(/=([\da-f]{2})/gi, (_match, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    value = decode(Buffer.from(octets, 'latin1'), parameters.get('CHARSET')).text;
  }
  return { name: name.slice(name.indexOf('.') + 1).toUpperCase(), parameters, value };
}
