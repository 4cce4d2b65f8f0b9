import { copying, withoutAjv, withoutAzuriteTelemetry } from './plugins.mjs';

const PRODUCT_SOURCES = ['shared', 'docs', 'README.md', 'package.json', 'tsconfig.json'];

// A worker thread shares no modules with its parent, so it is bundled apart and its libraries stay out of the start.
const documentWorker = {
  input: { 'document-worker': 'shared/lib/content/documents/worker.ts' },
  plugins: [copying('@embedpdf/pdfium/pdfium.wasm')],
  output: { sourcemap: false },
};

// Node pays for each file that it loads, so all that a start needs shares a chunk.
const startFromOneChunk = { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } };

const commandEntries = {
  cli: 'cli/main.ts',
  'stand-in-worker': 'sandbox/host/worker.ts',
  'loopback-guard': 'sandbox/loopback-guard.ts',
};

/** A target is built again when anything in its `sources`, in `scripts` or among the installed packages changes. */
export const TARGETS = {
  /** All that is deployed to Azure. It holds no simulator. */
  app: {
    folder: 'dist',
    sources: ['functions', ...PRODUCT_SOURCES],
    bundles: [
      { input: { index: 'functions/index.ts' }, plugins: [withoutAjv()], output: startFromOneChunk },
      documentWorker,
    ],
  },
  /** The command, with the sandbox as `demo`. */
  command: {
    folder: 'build',
    sources: ['cli', 'sandbox', ...PRODUCT_SOURCES],
    bundles: [{ input: commandEntries, plugins: [withoutAjv()] }, documentWorker],
  },
  /** Azurite's table service alone, so that installing the package does not install Azurite. */
  azurite: {
    folder: 'build/azurite',
    sources: [],
    bundles: [
      {
        input: { table: 'azurite/dist/src/table/main.js' },
        plugins: [withoutAzuriteTelemetry()],
        output: { sourcemap: false },
      },
    ],
  },
  /** Local mode alone, for the container image and the Claude Desktop bundle. It holds no simulator. */
  local: {
    folder: 'build/local',
    sources: ['cli', ...PRODUCT_SOURCES],
    bundles: [{ input: { stdio: 'cli/stdio-main.ts' }, plugins: [withoutAjv()] }, documentWorker],
  },
};

export const DEFAULT_TARGETS = ['app', 'command', 'azurite'];
