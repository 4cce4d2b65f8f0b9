import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'rolldown';
import { describe, expect, test, vi } from 'vitest';
import { dependencies, optionalDependencies } from '../../package.json';
import { fingerprintOf, isUpToDate, recordBuild, replaceFiles } from '../../scripts/build/output.mjs';
import { withoutAjv } from '../../scripts/build/plugins.mjs';
import { installCommand, scratchFolder } from '../cli/support.ts';
import { useSandbox } from '../support/index.ts';

test('a plugin whose library has changed fails the build', async () => {
  const options = { input: 'shared/lib/once.ts', write: false, plugins: [withoutAjv()] };
  await expect(build(options)).rejects.toThrow('No bundled file matches');
});

test('a build is skipped only while its sources and its output are unchanged', () => {
  const [source, output] = [scratchFolder(), scratchFolder()];
  const upToDateAfter = (change: () => void) => {
    writeFileSync(join(source, 'a.ts'), 'one');
    const files = [{ name: 'a.js', contents: 'built' }];
    replaceFiles(output, files);
    recordBuild(output, fingerprintOf([source]), files);
    change();
    return isUpToDate(output, fingerprintOf([source]));
  };
  expect(upToDateAfter(() => writeFileSync(join(source, 'a.ts'), 'one'))).toBe(true);
  expect(upToDateAfter(() => writeFileSync(join(source, 'a.ts'), 'two'))).toBe(false);
  expect(upToDateAfter(() => writeFileSync(join(source, 'b.ts'), ''))).toBe(false);
  expect(upToDateAfter(() => appendFileSync(join(output, 'a.js'), '!'))).toBe(false);
  expect(upToDateAfter(() => rmSync(join(output, 'a.js')))).toBe(false);
});

test('dependencies lists exactly the packages that production code imports', () => {
  const files = ['functions', 'cli', 'shared'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith('.ts') ? join(folder, name) : [])),
  );
  const bareImport =
    /(?:^(?:import|export|\})(?! type ).*? from |^import |\bimport\()'((?:@[\w.-]+\/)?\w[\w.-]*)[/']/gm;
  const imported = files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(bareImport)].map(([, name]) => name),
  );
  expect([...new Set(imported)].sort()).toEqual(Object.keys({ ...dependencies, ...optionalDependencies }).sort());
});

test('each bundle carries the licences of the packages in it', () => {
  const app = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['@azure/identity', '@azure/msal-common', 'oidc-provider', 'zod'])
    expect(app).toContain(`\n${name} `);
  expect(app).toContain(readFileSync('node_modules/zod/LICENSE', 'utf8').trim());
  expect(app).not.toMatch(/^(azurite|vitest|selfsigned) /m);
  expect(readFileSync('build/azurite/THIRD-PARTY-NOTICES.txt', 'utf8')).toMatch(/^azurite /m);
});

describe('an install', () => {
  const locked = {
    '': {},
    'node_modules/a': { version: '2.0.0' },
    'node_modules/b': { version: '1.0.0', optional: true },
  };
  const a = (version: string) => ({ 'node_modules/a': { version } });

  function checkout(installed?: object) {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'package-lock.json'), JSON.stringify({ packages: locked }));
    mkdirSync(join(cwd, 'node_modules'));
    if (installed) writeFileSync(join(cwd, 'node_modules/.package-lock.json'), JSON.stringify({ packages: installed }));
    writeFileSync(join(cwd, 'npm.cjs'), 'console.log("npm", process.argv[2])');
    installCommand(cwd, 'npm', join(cwd, 'npm.cjs'));
    const script = resolve('scripts/install-if-needed.mjs');
    return { cwd, run: () => spawnSync(process.execPath, [script], { cwd, env: { PATH: cwd }, encoding: 'utf8' }) };
  }

  test.each([
    ['matches the lockfile', a('2.0.0'), ''],
    ['was interrupted', undefined, 'npm ci\n'],
    ['has an older version', a('1.0.0'), 'npm ci\n'],
    ['lacks a package', {}, 'npm ci\n'],
    ['has a package that was dropped', { ...a('2.0.0'), 'node_modules/c': { version: '1.0.0' } }, 'npm ci\n'],
  ])('that %s is repeated only if need be', (_state, installed, stderr) => {
    expect(checkout(installed).run()).toMatchObject({ status: 0, stdout: '', stderr });
  });

  test('behind a link is never replaced', () => {
    const { cwd, run } = checkout(a('1.0.0'));
    cpSync(join(cwd, 'node_modules'), join(cwd, 'shared'), { recursive: true });
    rmSync(join(cwd, 'node_modules'), { recursive: true });
    symlinkSync('shared', join(cwd, 'node_modules'));
    expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('It is a link') });
  });
});

describe('the built app', () => {
  const sandbox = useSandbox();

  test('logs a stack that names our files and lines', async () => {
    sandbox.tables.denied = true;
    const headers = { authorization: `Bearer ${sandbox.tokens.owner['/mcp']}`, 'content-type': 'application/json' };
    await fetch(`${sandbox.url}/mcp`, { method: 'POST', headers, body: '{}' });
    const logged = await vi.waitFor(() => JSON.parse(sandbox.logs.find((line) => line.includes('"frames"'))));
    const [, file, line] = /\((shared\S+\.ts):(\d+):\d+\)/.exec(logged.error.frames[0]);
    expect(readFileSync(file, 'utf8').split('\n')[line - 1]).toContain("new Unavailable('Table Storage'");
  });
});
