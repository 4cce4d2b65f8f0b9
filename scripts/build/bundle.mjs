import { rolldown } from 'rolldown';
import { browserScripts } from './plugins.mjs';

const INPUT = {
  platform: 'node',
  transform: { target: 'node20' },
  moduleTypes: { '.md': 'text' },
  external: ['@azure/functions-core', '@napi-rs/keyring'],
  // These warnings are about the libraries' own code, or about speed alone.
  checks: { eval: false, pluginTimings: false, ineffectiveChunkOptimization: false },
};

const OUTPUT = {
  // Nothing is written there. Source maps name their sources from this folder, as `../shared/…`.
  dir: 'dist',
  format: 'esm',
  // V8 reads a file as two bytes a character if even one character needs it.
  charset: 'ascii',
  minify: true,
  // Errors are logged by their class names, and oidc-provider finds its models by theirs.
  keepNames: true,
  comments: { legal: true, annotation: false, jsdoc: false },
  // Node never loads these maps. The logger reads one when it logs a stack.
  sourcemap: 'hidden',
  sourcemapExcludeSources: true,
};

const holdsOurCode = ({ moduleIds }) => moduleIds.some((path) => /\.ts$/.test(path) && !path.includes('node_modules'));

function filesOf(output) {
  const chunks = output.filter(({ type }) => type === 'chunk');
  const unwantedMaps = chunks.filter((chunk) => !holdsOurCode(chunk)).map((chunk) => chunk.sourcemapFileName);
  return output
    .filter(({ fileName }) => !unwantedMaps.includes(fileName))
    .map(({ fileName, code, source }) => ({ name: fileName, contents: code ?? source }));
}

/** Answers the files to write, and the paths that went into them. */
async function run({ output: options, plugins = [], ...input }) {
  const build = await rolldown({ ...INPUT, ...input, plugins: [browserScripts, ...plugins] });
  const { output } = await build.generate({ ...OUTPUT, ...options }).finally(() => build.close());
  const modules = output.flatMap((file) => Object.entries(file.modules ?? {}));
  return {
    files: filesOf(output),
    bundledPaths: modules.filter(([, { renderedLength }]) => renderedLength > 0).map(([path]) => path),
  };
}

const started = new Map();

/** Runs a bundle once, however many targets include it. */
export function bundle(options) {
  if (!started.has(options)) started.set(options, run(options));
  return started.get(options);
}
