/** The request bodies that Exchange accepts. An unknown property or a value of the wrong type is a 400. */
import { z } from 'zod';
import { GraphError } from '../route.ts';
import type { Call } from './access.ts';
import { bodyOf } from './bodies.ts';
import { etagOf } from './item-json.ts';
import type { Item } from './model.ts';
import { WEEKDAYS } from './recurrence.ts';
import { instantOf } from './time.ts';
import { supportedZone } from './zones.ts';

export const MOST_RECIPIENTS = 500;

function oneOf(...names: string[]): z.ZodType<string, string> {
  const canonical = (text: string): string => names.find((name) => name.toLowerCase() === text.toLowerCase()) ?? text;
  return z.string().transform(canonical).pipe(z.enum(names));
}

const emailAddress = z
  .strictObject({ name: z.string().nullish(), address: z.string() })
  .transform(({ name, address }) => ({ name: name || address, address }));
const recipients = z.array(z.strictObject({ emailAddress }).transform((recipient) => recipient.emailAddress));

/** An offset in `dateTime` is dropped without a word: the zone alone decides. */
const dateTime = z
  .strictObject({ dateTime: z.string(), timeZone: z.string() })
  .transform((value) => ({
    wall: instantOf(value.dateTime.replace(/(T[\d:.]+)(Z|[+-]\d\d:\d\d)$/, '$1')),
    zone: supportedZone(value.timeZone),
  }))
  .refine(({ wall }) => !Number.isNaN(wall));

export type LocalTime = z.output<typeof dateTime>;

export const attachmentPayload = z.strictObject({
  '@odata.type': z.string().regex(/^#?microsoft\.graph\.fileAttachment$/),
  name: z.string(),
  contentType: z.string().nullish(),
  contentBytes: z.string().refine((text) => text.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(text)),
  contentId: z.string().nullish(),
  isInline: z.boolean().optional(),
});

export const uploadPayload = z.strictObject({
  attachmentitem: z.strictObject({
    attachmentType: oneOf('file'),
    name: z.string(),
    size: z.int(),
    contentType: z.string().nullish(),
    contentId: z.string().nullish(),
    isInline: z.boolean().optional(),
  }),
});

const item = z.strictObject({
  subject: z.string().max(255).nullable(),
  body: z
    .strictObject({ contentType: oneOf('text', 'html').default('text'), content: z.string().default('') })
    .transform(({ contentType, content }) => bodyOf({ [contentType]: content })),
  importance: oneOf('low', 'normal', 'high'),
  categories: z.array(z.string()),
  singleValueExtendedProperties: z.array(
    z.strictObject({
      id: z.string().regex(/^\w+ (\{[\da-f-]{36}\} (Name .+|Id 0x[\da-f]+)|0x[\da-f]+)$/i),
      value: z.string(),
    }),
  ),
});

export const messagePayload = item
  .extend({
    toRecipients: recipients,
    ccRecipients: recipients,
    bccRecipients: recipients,
    replyTo: recipients,
    isRead: z.boolean(),
    flag: z
      .strictObject({
        flagStatus: oneOf('notFlagged', 'flagged', 'complete'),
        startDateTime: dateTime.optional(),
        dueDateTime: dateTime.optional(),
      })
      .refine(({ startDateTime, dueDateTime }) => startDateTime || !dueDateTime),
    attachments: z.array(attachmentPayload),
  })
  .partial();

export const movePayload = z.strictObject({ destinationid: z.string() });

export const folderPayload = z.strictObject({ displayName: z.string().trim().min(1).max(255) });

export const settingsPayload = z.strictObject({
  automaticRepliesSetting: z
    .strictObject({
      status: oneOf('disabled', 'alwaysEnabled', 'scheduled'),
      externalAudience: oneOf('none', 'contactsOnly', 'all'),
      internalReplyMessage: z.string(),
      externalReplyMessage: z.string(),
      scheduledStartDateTime: dateTime,
      scheduledEndDateTime: dateTime,
    })
    .partial(),
});

export const answerPayload = z
  .strictObject({ comment: z.string(), message: messagePayload, torecipients: recipients })
  .partial();

const recurrence = z
  .strictObject({
    pattern: z.strictObject({
      type: oneOf('daily', 'weekly', 'absoluteMonthly', 'relativeMonthly', 'absoluteYearly', 'relativeYearly'),
      interval: z.int().min(1),
      daysOfWeek: z.array(oneOf(...WEEKDAYS)).optional(),
      firstDayOfWeek: oneOf(...WEEKDAYS).optional(),
      dayOfMonth: z.int().min(0).max(31).optional(),
      month: z.int().min(0).max(12).optional(),
      index: oneOf('first', 'second', 'third', 'fourth', 'last').optional(),
    }),
    range: z.strictObject({
      type: oneOf('endDate', 'noEnd', 'numbered'),
      startDate: z.iso.date(),
      endDate: z.iso.date().optional(),
      numberOfOccurrences: z.int().min(0).optional(),
      recurrenceTimeZone: z.string().transform(supportedZone).optional(),
    }),
  })
  .refine(
    ({ pattern }) => !/^(weekly|relative)/.test(pattern.type) || pattern.daysOfWeek?.length,
    'daysOfWeek is required',
  )
  .refine(({ pattern }) => !pattern.type.startsWith('absolute') || pattern.dayOfMonth, 'dayOfMonth is required')
  .refine(({ pattern }) => !pattern.type.endsWith('Yearly') || pattern.month, 'month is required')
  .refine(({ range }) => range.type !== 'numbered' || range.numberOfOccurrences, 'numberOfOccurrences is required')
  .refine(({ range }) => range.type !== 'endDate' || (range.endDate ?? '') >= range.startDate, 'endDate is too early');

const attendee = z.strictObject({
  emailAddress,
  type: oneOf('required', 'optional', 'resource').default('required'),
  status: z.unknown().optional(),
  proposedNewTime: z.unknown().optional(),
});

export const eventPayload = item
  .extend({
    start: dateTime,
    end: dateTime,
    isAllDay: z.boolean(),
    location: z.object({ displayName: z.string().nullish() }).nullable(),
    attendees: z.array(attendee).max(MOST_RECIPIENTS),
    recurrence: recurrence.nullable(),
    isOnlineMeeting: z.boolean(),
    onlineMeetingProvider: oneOf('unknown', 'teamsForBusiness', 'skypeForBusiness', 'skypeForConsumer'),
    showAs: oneOf('free', 'tentative', 'busy', 'oof', 'workingElsewhere', 'unknown'),
    sensitivity: oneOf('normal', 'personal', 'private', 'confidential'),
    isReminderOn: z.boolean(),
    reminderMinutesBeforeStart: z.int(),
    responseRequested: z.boolean(),
    allowNewTimeProposals: z.boolean(),
    hideAttendees: z.boolean(),
    transactionId: z.string(),
  })
  .partial();

export const cancelPayload = z.strictObject({ comment: z.string().nullish() });

export const responsePayload = cancelPayload.extend({
  sendresponse: z.boolean().default(true),
  proposednewtime: z.strictObject({ start: dateTime, end: dateTime }).optional(),
});

export const schedulePayload = z.strictObject({
  schedules: z.array(z.string()).min(1),
  starttime: dateTime,
  endtime: dateTime,
  availabilityviewinterval: z.coerce.number().default(30),
});

export function readPayload<Schema extends z.ZodType>(body: unknown, schema: Schema): z.output<Schema> {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  const message = `Were unable to deserialize the request body. ${z.prettifyError(result.error)}`;
  throw new GraphError(400, 'UnableToDeserializePostBody', message);
}

/** The parameters of an action match in any letter case, so their schemas are in lower case. */
export function readParameters<Schema extends z.ZodType>({ request }: Call, schema: Schema): z.output<Schema> {
  const entries = Object.entries(request.body ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  return readPayload(Object.fromEntries(entries), schema);
}

export function propertiesAfter(
  before: Item['properties'],
  added: { id: string; value: string }[] = [],
): Item['properties'] {
  return { ...before, ...Object.fromEntries(added.map(({ id, value }) => [id, value])) };
}

/** Every change gives the item a new etag. */
export const nextVersion = ({ modifiedAt }: Item): number => Math.max(Date.now(), modifiedAt + 1);

export function requireFresh({ request }: Call, target: Item): void {
  const expected = request.headers['if-match'];
  if (expected !== undefined && expected !== '*' && expected !== etagOf(target)) throw conflict();
}

export function conflict(): GraphError {
  const message = 'The change key passed in the request does not match the current change key for the item.';
  return new GraphError(412, 'ErrorIrresolvableConflict', message);
}
