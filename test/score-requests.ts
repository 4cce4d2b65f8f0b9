/**
 * `npm run score-requests -- <file> [--mistakes]` scores the rules that find a request in mail. Each line of the file
 * is `Yes` or `No`, a tab and a text. A subject may follow after another tab, and `\n` stands for a line break.
 */
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { findRequestOrHint } from '../shared/lib/content/requests.ts';
import { ownWords } from '../shared/lib/content/thread/own-words.ts';
import { printTable } from './bench/report.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { mistakes: { type: 'boolean' } } });
if (positionals.length === 0) {
  console.error('Name a file of labelled mail.');
  process.exit(2);
}

const lines = positionals.flatMap((file) => readFileSync(file, 'utf8').split(/\r?\n/)).filter(Boolean);
const rows = lines.map((line) => {
  const [label = '', text = '', subject] = line.split('\t');
  if (!/^(yes|no)$/i.test(label)) throw new Error(`A line starts with neither Yes nor No: ${line.slice(0, 60)}`);
  const newPart = ownWords(text.replaceAll('\\n', '\n')).lines.join('\n');
  return { line, asks: /yes/i.test(label), strength: findRequestOrHint(newPart, subject)?.strength ?? 0 };
});

if (values.mistakes) for (const row of rows) if (row.asks !== row.strength > 0) console.log(row.line);
const requests = rows.filter(({ asks }) => asks).length;
const scores = (name: string, least: number): string[] => {
  const found = rows.filter(({ strength }) => strength >= least);
  const right = found.filter(({ asks }) => asks).length;
  return [name, `${right} of ${found.length}`, (right / requests).toFixed(2), (right / found.length).toFixed(2)];
};
printTable(
  `${rows.length} texts, of which ${requests} ask`,
  ['Judged as', 'Right', 'Recall', 'Precision'],
  [scores('Asks', 1), scores('Needs an answer', 2)],
);
