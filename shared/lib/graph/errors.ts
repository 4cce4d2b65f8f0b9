import { Failure, type FailureCode } from '../errors.ts';
import type { GraphResponse } from './exchange.ts';

export type Service = 'Outlook' | 'Teams';

interface GraphError {
  code: string;
  message: string;
  /** The more exact code that some services give. */
  innerCode?: string;
}

/** An error reply from Graph. `graph` holds Graph's own code and message, for callers that branch on them. */
export class GraphFailure extends Failure {
  readonly status: number;
  readonly graph: GraphError;

  constructor(code: FailureCode, message: string, status: number, graph: GraphError) {
    super(code, message);
    this.status = status;
    this.graph = graph;
  }
}

const MAX_REJECTION_LENGTH = 500;
const RECONNECT = 'The connection must be re-established from the M365 Connectors portal.';

/** Errors whose status alone would point to the wrong remedy. */
const KNOWN_CAUSES: { sign: RegExp; code: FailureCode; cause: string }[] = [
  {
    sign: /license information|valid \w* ?(365 )?license/i,
    code: 'forbidden',
    cause:
      'this Microsoft user has no licence for it. Reconnecting will not fix it; ask a Microsoft 365 administrator to assign one.',
  },
  {
    sign: /\barchive mailbox\b/i,
    code: 'not_found',
    cause: 'the item is in the online archive, which is out of reach for Microsoft Graph. Open it in Outlook.',
  },
  {
    sign: /not supported for MSA accounts/i,
    code: 'forbidden',
    cause: 'a personal Microsoft account cannot do this. It needs a work or school account.',
  },
  { sign: /^ErrorCannotDeleteObject /, code: 'not_found', cause: 'the item is already deleted.' },
];

function errorIn({ bytes }: GraphResponse): GraphError {
  try {
    const { code = '', message = '', innererror, innerError = innererror } = JSON.parse(bytes.toString()).error;
    return { code: String(code), message: String(message), innerCode: innerError?.code };
  } catch {
    return { code: '', message: '' };
  }
}

/**
 * Returns the claims that a Conditional Access challenge asks for, or `{}` if it names none. Returns undefined if the
 * reply is no such challenge.
 */
export function challengedClaims(reply: GraphResponse): string | undefined {
  if (reply.status !== 401 && reply.status !== 403) return undefined;
  const challenge = reply.headers['www-authenticate'] ?? '';
  if (!/insufficient_?claims/i.test(`${challenge} ${errorIn(reply).code}`)) return undefined;
  const encoded = /\bclaims="([^"]+)"/.exec(challenge)?.[1];
  return encoded ? Buffer.from(encoded, 'base64').toString() : '{}';
}

function describe(service: Service, reply: GraphResponse, error: GraphError, retries: number): [FailureCode, string] {
  const { status } = reply;
  if (status === 401) return ['reconnect', `${service} rejected the access token (401). ${RECONNECT}`];
  if (challengedClaims(reply)) {
    return ['reconnect', `${service} returned 403: a Conditional Access policy asks for a new sign-in. ${RECONNECT}`];
  }
  if (error.innerCode === 'GraphAccessToTranscriptsDisabled') {
    return [
      'forbidden',
      'Teams returned 403: this organization gives apps no transcripts. An administrator can change that in the Teams admin center, under Meeting settings, Transcript API access.',
    ];
  }
  const explained = KNOWN_CAUSES.find(({ sign }) => sign.test(`${error.code} ${error.message}`));
  if (explained && status < 500) return [explained.code, `${service} returned ${status}: ${explained.cause}`];
  if (status === 403) {
    return [
      'forbidden',
      `${service} returned 403. The connected Microsoft user lacks access to this item, or the organisation's administrator has not consented to the permission this tool needs. Reconnecting will not fix it; ask a Microsoft 365 administrator.`,
    ];
  }
  if (status === 404 && error.code === 'MailboxNotEnabledForRESTAPI') {
    return [
      'no_mailbox',
      `${service} returned 404: this Microsoft user has no Exchange Online mailbox. It is unlicensed, inactive or hosted on-premises; ask a Microsoft 365 administrator.`,
    ];
  }
  if (status === 404 && ['ErrorInvalidUser', 'ErrorNonExistentMailbox'].includes(error.code)) {
    return ['not_found', `${service} returned 404: no mailbox in this organization has that address.`];
  }
  if (status === 404) {
    return [
      'not_found',
      `${service} returned 404: the requested item does not exist or is not visible to the connected user. Resolve ids with the listing or search tools first.`,
    ];
  }
  if (status === 400) {
    const text = `${service} rejected the request (${`400 ${error.code}`.trim()}): ${error.message}`;
    return ['bad_request', text.replace(/\s+/g, ' ').slice(0, MAX_REJECTION_LENGTH)];
  }
  if (status === 429 || status === 503) {
    const tried =
      retries === 0
        ? `not retried, as it asks for a wait of ${reply.headers['retry-after'] ?? 'some'} seconds`
        : `retried ${retries === 1 ? 'once' : `${retries} times`} and still limited`;
    const actual = status === 503 ? ' The status was 503.' : '';
    return [
      'throttled',
      `${service} is throttling requests (Microsoft Graph 429); ${tried}. Wait a moment and try again, and ask for fewer rows.${actual}`,
    ];
  }
  const name = /^[\w.-]{1,80}$/.test(error.code) ? ` ${error.code}` : '';
  return ['upstream', `Tool invocation failed. Microsoft Graph answered ${status}${name}.`];
}

export function failureFor(service: Service, reply: GraphResponse, retries: number): GraphFailure {
  const error = errorIn(reply);
  return new GraphFailure(...describe(service, reply, error, retries), reply.status, error);
}

export function expiredGrant(service: Service): Failure {
  return new Failure('reconnect', `The ${service} access token has expired. ${RECONNECT}`);
}

/**
 * Graph answers 404, not 403, for a mailbox that the user may not open, and no list would give a better id.
 * `calendarArgument` is the name of the operation's argument for a calendar, if it has one.
 */
export function explainedForOtherMailbox(error: unknown, calendarArgument?: string): unknown {
  if (!(error instanceof GraphFailure && error.graph.code === 'ErrorItemNotFound')) return error;
  const otherWay = calendarArgument
    ? ` If list_calendars shows their calendar, give its name or id as ${calendarArgument} instead of mailbox.`
    : '';
  return new Failure(
    'not_found',
    `Outlook returned 404: that mailbox, or this part of it, is not shared with the user, or it does not hold the item. Its owner can share it in Outlook.${otherWay}`,
  );
}
