import * as z from 'zod';
import { unreadableAmong } from '../../lib/content/time-input.ts';
import { ianaZone } from '../../lib/content/zones.ts';
import { type Failure, invalidArguments } from '../../lib/errors.ts';
import { once } from '../../lib/once.ts';
import type { PropertySchema } from '../endpoint.ts';
import { describeProblem, isOmitted, propertySchema, spelling, tidy } from './arguments.ts';
import type { Context, Operation } from './operation.ts';

/** How a surface presents an operation. */
export interface Presentation<Key extends string = string> {
  name?: string;
  description?: string;
  /** The arguments to offer. All of them, when absent. */
  take?: Key[];
  rename?: Partial<Record<Key, string>>;
  /** Further names under which callers send an argument of this operation alone. */
  synonyms?: Partial<Record<Key, string[]>>;
  /** Another default, range or description for this surface. */
  override?: Partial<Record<Key, z.ZodType>>;
}

export interface Parameter {
  /** The name inside the operation. */
  key: string;
  /** The name on this surface. */
  name: string;
  schema: PropertySchema;
  required: boolean;
}

/** An operation as one surface offers it. */
export interface Verb<Given = Context> {
  name: string;
  description: string;
  operation: Operation<z.ZodRawShape, Given>;
  parameters(): Parameter[];
  nameOf(key: string): string;
  /** Gives the caller's arguments their inner names and types, dropping those that count as omitted. */
  collect(sent: Record<string, unknown>): Record<string, unknown>;
  /** Checks collected arguments and fills in defaults. */
  check(collected: Record<string, unknown>): Record<string, unknown>;
}

export interface SurfaceStyle {
  /** The surface's name for an argument that the presentation does not rename. */
  spell(key: string): string;
  /** Other names under which callers send an argument. They are accepted, but not listed. */
  synonyms?(parameter: Parameter, all: Parameter[]): string[];
  /** Arguments that the surface adds, such as `account`. */
  extra?: z.ZodRawShape;
}

const cursor = z.string().trim().optional().describe('From the previous page');
const OUTPUTS = ['text', 'summary', 'raw'] as const;
const output = z.enum(OUTPUTS, "must be 'summary', 'raw', or 'text'").optional();

export function createVerb<Shape extends z.ZodRawShape, Given>(
  operation: Operation<Shape, Given>,
  presentation: Presentation<keyof Shape & string>,
  { spell, synonyms, extra }: SurfaceStyle,
): Verb<Given> {
  const { name = operation.name, description = operation.description, take, rename, override } = presentation;
  const added = { ...(operation.paged && { cursor }), ...(operation.hints.readOnly && { output }), ...extra };
  const shape: z.ZodRawShape = { ...added, ...operation.input, ...override };
  const nameOf = (key: string): string => rename?.[key] ?? spell(key);

  // Built on first use, so that a cold start pays only for the tool that is called.
  const schema = once(() => z.object(shape));
  const parameters = once(() =>
    [...new Set([...(take ?? Object.keys(operation.input)), ...Object.keys(added)])].map((key): Parameter => {
      const type = shape[key] as z.ZodType;
      return { key, name: nameOf(key), schema: propertySchema(type), required: !type.safeParse(undefined).success };
    }),
  );
  const bySpelling = once(() => {
    const under = (names: (parameter: Parameter) => string[]): [string, Parameter][] =>
      parameters().flatMap((parameter) => names(parameter).map((as): [string, Parameter] => [spelling(as), parameter]));
    // Real names come last in the map, so that they win over another argument's synonym.
    return new Map([
      ...under((parameter) => synonyms?.(parameter, parameters()) ?? []),
      ...under(({ key }) => presentation.synonyms?.[key] ?? []),
      ...under(({ key, name }) => [key, name]),
    ]);
  });

  function problemsIn(collected: Record<string, unknown>, issues: z.core.$ZodIssue[] = []): string[] {
    const problems = issues.map((issue) => {
      const key = String(issue.path[0]);
      const parameter = bySpelling().get(spelling(key));
      if (collected[key] === undefined) return `${nameOf(key)} is required`;
      const ownWords = issue.code === 'custom' || key === 'output' || !parameter;
      return `${nameOf(key)} ${ownWords ? issue.message : describeProblem(parameter.schema)}`;
    });
    return [...new Set(problems), ...unreadableTimes(collected)];
  }

  /** An operation reads its times itself, but a call that is refused before that must hear of them too. */
  function unreadableTimes(collected: Record<string, unknown>): string[] {
    const zone = ianaZone(String(collected.timeZone)) ?? 'UTC';
    const times = (keys: string[]): Record<string, string> =>
      Object.fromEntries(
        keys.flatMap((key) => (key in collected ? [[nameOf(key), String(collected[key]).slice(0, 100)]] : [])),
      );
    return [
      unreadableAmong(times(['date', 'eventDate', 'start', 'end']), zone, 'future'),
      unreadableAmong(times(['since', 'until']), zone, 'past'),
    ].flatMap((refusal) => refusal?.message ?? []);
  }

  /** The error also names any other invalid arguments, so that one more try is enough. */
  function unknownArguments(unknown: string[], collected: Record<string, unknown>): Failure {
    const quoted = unknown.slice(0, 20).map((sentName) => JSON.stringify(sentName.slice(0, 60)));
    const offered = parameters().map((known) => known.name);
    const others = collected.cursor ? [] : problemsIn(collected, schema().safeParse(collected).error?.issues);
    const also = others.length > 0 ? ` Also, ${others.join('; ')}.` : '';
    return invalidArguments(
      `${name} has no argument ${quoted.join(', ')}. It takes: ${offered.join(', ') || 'none'}.${also}`,
    );
  }

  return {
    name,
    description,
    operation: operation as unknown as Operation<z.ZodRawShape, Given>,
    parameters,
    nameOf,
    collect(sent) {
      const collected: Record<string, unknown> = {};
      const unknown: string[] = [];
      for (const [sentName, value] of Object.entries(sent)) {
        const parameter = bySpelling().get(spelling(sentName));
        // A write takes no `output` and always answers in text, so that argument is ignored rather than refused.
        if (isOmitted(value) || (!parameter && sentName === 'output')) continue;
        if (!parameter) {
          unknown.push(sentName);
          continue;
        }
        const tidied = tidy(value, parameter.schema);
        if (parameter.key in collected && collected[parameter.key] !== tidied) {
          throw invalidArguments(
            `${JSON.stringify(sentName)} means ${parameter.name}, which was given another value too.`,
          );
        }
        collected[parameter.key] = tidied;
      }
      // Ignoring an argument would answer a different question from the one that was asked.
      if (unknown.length > 0) throw unknownArguments(unknown, collected);
      return collected;
    },
    check(collected) {
      const parsed = schema().safeParse(collected);
      if (parsed.success) return parsed.data;
      throw invalidArguments(`${problemsIn(collected, parsed.error.issues).join('; ')}.`);
    },
  };
}
