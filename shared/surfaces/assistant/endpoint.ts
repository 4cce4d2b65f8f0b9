import { Failure } from '../../lib/errors.ts';
import type { Endpoint, ToolCall, ToolResult } from '../../mcp/endpoint.ts';
import { auditedCall, type CallState } from '../../mcp/kit/audited-call.ts';
import { baseContext } from '../../mcp/kit/base-context.ts';
import { OUTPUTS } from '../../mcp/kit/output.ts';
import { createAsk } from '../../mcp/kit/questions.ts';
import { toResult } from '../../mcp/kit/results.ts';
import type { Verb } from '../../mcp/kit/verb.ts';
import { withAppViews } from './app-view/resources.ts';
import { callGraphVerb } from './call-graph-verb.ts';
import { type AnyVerb, type Availability, callsGraph, DOMAINS, JOBS, listedVerbs } from './catalog.ts';
import { verbOf } from './find-verb.ts';
import { operationRefusal } from './gates.ts';
import { type HelpContext, helpVerb } from './help.ts';
import { instructionsFor } from './instructions.ts';
import { promptsFor } from './prompts.ts';
import type { Runtime } from './runtime.ts';
import { signInScopes } from './scopes.ts';
import { manualResources } from './system/manual.ts';
import { offeredParameters, toolList } from './tool-list.ts';
import { withPointer } from './troubleshooting.ts';

type Sent = ToolCall['args'];

const resources = withAppViews(manualResources);

function availabilityOf({ policy, connectors, accounts }: Runtime): Availability {
  return { policy, connectors, completesSignIn: accounts.completeSignIn !== undefined };
}

/**
 * Drops arguments that only repeat a default of another operation. Some clients fill in every default of a tool's flat
 * schema, whichever operation is meant.
 */
function withoutFiller(sent: Sent, verb: Pick<Verb, 'parameters'>, tool: string, availability: Availability): Sent {
  const isFiller = ([name, value]: [string, unknown]): boolean =>
    !verb.parameters().some((parameter) => parameter.name === name) &&
    (name === 'max_results' ||
      value === toolList(availability).find((listed) => listed.name === tool)?.inputSchema.properties[name]?.default);
  return Object.fromEntries(Object.entries(sent).filter((argument) => !isFiller(argument)));
}

export async function allowedRuntime(runtime: Runtime, { operation }: Pick<Verb, 'operation'>): Promise<Runtime> {
  if (!operationRefusal(runtime, operation)) return runtime;
  const latest = (await runtime.latest?.()) ?? runtime;
  const refusal = operationRefusal(latest, operation);
  if (refusal) throw refusal;
  return latest;
}

async function answer(runtime: Runtime, call: ToolCall, state: CallState): Promise<ToolResult> {
  const { name: tool, args } = call;
  const domain = DOMAINS.find(({ name }) => name === tool);
  const job = JOBS.find(({ name }) => name === tool);
  if (domain || job) state.tool = tool;
  const availability = availabilityOf(runtime);
  const { operation, ...sent } = args;
  const verb = (domain ? verbOf(domain, operation, availability) : job) as AnyVerb | undefined;
  if (!verb) throw new Failure('unknown_tool', 'Unknown tool.');
  state.operation = verb.name;
  state.operationType = verb.operation.hints.readOnly ? 'read' : 'write';
  const ask = createAsk(call, runtime.keys, `${runtime.caller.tenantId} ${runtime.caller.memberId}`);
  const collect = (): Sent => verb.collect(domain ? withoutFiller(sent, verb, tool, availability) : args);

  if (callsGraph(verb)) {
    return callGraphVerb({
      runtime: await allowedRuntime(runtime, verb),
      tool,
      verb,
      collected: collect(),
      ask,
      state,
    });
  }
  const checked = verb.check(collect());
  const verbs = domain ? [...listedVerbs(domain, availability), helpVerb as AnyVerb] : [];
  const context: HelpContext = {
    ...baseContext(verb, checked, { output: OUTPUTS.text, timeZone: runtime.timeZone }, state),
    runtime,
    ask,
    neededScopes: () => signInScopes(runtime),
    offered: verbs.map((listed) => ({ verb: listed, parameters: offeredParameters(listed, availability) })),
  };
  return toResult(await verb.operation.run(checked, context), context.output, state.remarks);
}

/** Serves the tools of `/mcp` and local mode to one caller. */
export function assistantEndpoint(runtime: Runtime): Endpoint {
  const { telemetry, log, caller } = runtime;
  return {
    instructions:
      runtime.connectors.length > 0
        ? instructionsFor(availabilityOf(runtime))
        : runtime.connectorRefusal('outlook')?.message,
    tools: () => toolList(availabilityOf(runtime)),
    resources,
    prompts: promptsFor(() => availabilityOf(runtime)),
    call: (call) =>
      auditedCall(
        {
          telemetry,
          log,
          caller: { ...caller, traceparent: call.traceparent },
          signal: call.signal,
          explain: withPointer,
        },
        (state) => answer(runtime, call, state),
      ),
  };
}
