import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'rolldown';

/** A plugin that puts `code` in the place of a library's files. The build fails if the filter matches no file. */
function replacing(name, filter, code) {
  let hasMatched;
  return {
    name,
    buildStart() {
      hasMatched = false;
    },
    load: {
      filter: { id: filter },
      handler() {
        hasMatched = true;
        return code;
      },
    },
    buildEnd(error) {
      if (!error && !hasMatched) this.error(`No bundled file matches ${filter}.`);
    },
  };
}

/** The MCP SDK imports Ajv as its default validator. Our adapter passes another, so Ajv would only slow each start. */
export const withoutAjv = () =>
  replacing(
    'without-ajv',
    /sdk.dist.esm.validation.ajv-provider/,
    "export function AjvJsonSchemaValidator() { throw new Error('Ajv is not bundled. Pass a validator.'); }",
  );

/** The sandbox turns Azurite's telemetry off. Without the library that sends it, it cannot be turned on. */
export const withoutAzuriteTelemetry = () =>
  replacing('without-azurite-telemetry', /node_modules.applicationinsights./, 'module.exports = {};');

/** Puts a package's file beside the bundle. */
export function copying(specifier) {
  return {
    name: 'copying',
    generateBundle() {
      const source = readFileSync(createRequire(import.meta.url).resolve(specifier));
      this.emitFile({ type: 'asset', fileName: basename(specifier), source });
    },
  };
}

/** `import text from './main.ts?script'` gives that module, bundled for the browser, to be put into a page. */
export const browserScripts = {
  name: 'browser-scripts',
  load: {
    filter: { id: /\?script$/ },
    async handler(id) {
      const { output } = await build({
        input: id.replace(/\?script$/, ''),
        transform: { target: 'es2022' },
        output: { format: 'iife', minify: true },
        write: false,
      });
      return { code: output[0].code, moduleType: 'text' };
    },
  },
};
