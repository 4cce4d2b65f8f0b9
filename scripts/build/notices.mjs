import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third.?party)/i;
const RULE = '='.repeat(80);

export function noticeOf(folder) {
  const { name, version, license, licenses } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const declared = license?.type ?? license ?? licenses?.map(({ type }) => type).join(' OR ');
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!declared && texts.length === 0)
    throw new Error(`${name} ${version} states no licence, so it cannot be bundled.`);
  const body = texts.join('\n\n') || 'The package holds no licence text.';
  return `${RULE}\n${name} ${version} (${declared ?? 'see below'})\n${RULE}\n\n${body}\n`;
}

/** Gives the licence of each package that has code in the bundles. Their legal comments stay in the code. */
export function thirdPartyNotices(bundles) {
  const folders = bundles.flatMap(({ bundledPaths }) =>
    bundledPaths.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []),
  );
  const notices = new Set([...new Set(folders)].map(noticeOf).sort());
  return ['The files in this folder include code from the following packages.\n', ...notices].join('\n');
}
