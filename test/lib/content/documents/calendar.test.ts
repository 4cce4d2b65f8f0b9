import { describe, expect, it } from 'vitest';
import { read, textOf } from './support.ts';

describe('calendar and contact files', () => {
  it("gives an event's times in the reader's zone, and an all-day event its last day", async () => {
    const lines = [
      'BEGIN:VCALENDAR',
      'BEGIN:VTIMEZONE',
      'BEGIN:STANDARD',
      'DTSTART:16010101T020000',
      'END:STANDARD',
      'END:VTIMEZONE',
      'BEGIN:VEVENT',
      'SUMMARY:Dock\\, then',
      '  paint',
      'DTSTART;TZID="Eastern Standard Time":20260504T090000',
      'DTEND:20260504T140000Z',
      'ATTENDEE;CN="Berg: Ann";PARTSTAT=ACCEPTED:mailto:ann@x.example',
      'X-SECRET:CANARY',
      'BEGIN:VALARM',
      'DESCRIPTION:Reminder',
      'END:VALARM',
      'END:VEVENT',
      'BEGIN:VEVENT',
      'DTSTART;VALUE=DATE:20260504',
      'DTEND;VALUE=DATE:20260506',
      'EXDATE;TZID=Own zone:20260511T090000',
      'END:VEVENT',
      'END:VCALENDAR',
    ];
    expect((await textOf(lines.join('\r\n'))).split('\n')).toEqual([
      '[Event]',
      'Subject: Dock, then paint',
      'Start: 2026-05-04 15:00 Europe/Berlin',
      'End: 2026-05-04 16:00 Europe/Berlin',
      'Attendee (accepted): Berg: Ann <ann@x.example>',
      '[Event]',
      'Start: 2026-05-04 (all day)',
      'End: 2026-05-05 (all day)',
      'Except: 2026-05-11 09:00 Own zone',
    ]);
  });

  it("reads Outlook's vCard 2.1", async () => {
    const card =
      'BEGIN:VCARD\r\nFN;CHARSET=Windows-1252;ENCODING=QUOTED-PRINTABLE:S=F8ren =\r\nBerg\r\nTEL;WORK;VOICE:123\r\nADR:;;Kaj 1;Aarhus\r\nPHOTO;ENCODING=BASE64:\r\n AAAA\r\nEND:VCARD';
    expect(await textOf(card)).toBe('[Contact]\nName: Søren Berg\nPhone (work,voice): 123\nAddress: Kaj 1, Aarhus');
  });

  const event = (lines, zone = []) =>
    textOf(['BEGIN:VCALENDAR', 'BEGIN:VEVENT', ...lines, 'END:VEVENT', ...zone, 'END:VCALENDAR'].join('\r\n'));
  const observance = (kind, from, to, rule = []) => [
    `BEGIN:${kind}`,
    'DTSTART:16010101T020000',
    `TZOFFSETFROM:${from}`,
    `TZOFFSETTO:${to}`,
    ...rule,
    `END:${kind}`,
  ];
  const zone = (...observances) => [
    'BEGIN:VTIMEZONE',
    'TZID:Customized Time Zone',
    ...observances.flat(),
    'END:VTIMEZONE',
  ];

  it('follows a zone that only the file defines', async () => {
    const start = ['DTSTART;TZID=Customized Time Zone:20270105T090000'];
    expect(await event(start, zone(observance('STANDARD', '-0400', '-0400')))).toContain(
      'Start: 2027-01-05 14:00 Europe/Berlin',
    );
  });

  it("follows such a zone's summer time, and says whose clock a rule goes by", async () => {
    const seasons = zone(
      observance('STANDARD', '-0400', '-0500', ['RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11']),
      observance('DAYLIGHT', '-0500', '-0400', ['RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3']),
    );
    const lines = ['DTSTART;TZID=Customized Time Zone:20270316T090000', 'RRULE:FREQ=WEEKLY;BYDAY=TU'];
    expect(await event(lines, seasons)).toContain(
      'Start: 2027-03-16 14:00 Europe/Berlin\nRepeats: FREQ=WEEKLY;BYDAY=TU (in Customized Time Zone)',
    );
  });

  it.each([
    ['(UTC-05:00) Eastern Time (US & Canada)', '15:00'],
    ['(GMT+10:00) Canberra, Melbourne, Sydney', '01:00'],
  ])("knows Outlook's label %s", async (label, time) => {
    expect(await event([`DTSTART;TZID="${label}":20270705T090000`])).toContain(
      `Start: 2027-07-05 ${time} Europe/Berlin`,
    );
  });

  it('does not end an all-day event before it starts', async () => {
    expect(await event(['DTEND;VALUE=DATE:20270101', 'DTSTART;VALUE=DATE:20270101'])).toContain(
      'End: 2027-01-01 (all day)',
    );
  });
});

describe('an event', () => {
  const event = (...lines) => ['BEGIN:VCALENDAR', 'BEGIN:VEVENT', ...lines, 'END:VEVENT', 'END:VCALENDAR'].join('\r\n');
  const HTML = 'X-ALT-DESC;FMTTYPE=text/html:<p>Gate 4\\, north</p><p hidden>CANARY</p>';

  it.each([
    [
      [
        'DTSTART;TZID=Asia/Tokyo:20260504T000000',
        'DTEND;TZID=Asia/Tokyo:20260505T000000',
        'X-MICROSOFT-CDO-ALLDAYEVENT:TRUE',
      ],
      'Start: 2026-05-04 (all day)\nEnd: 2026-05-04 (all day)',
    ],
    [
      ['RECURRENCE-ID;RANGE=THISANDFUTURE:20260504T090000Z'],
      'Replaces the occurrence of: 2026-05-04 11:00 Europe/Berlin, and all later ones',
    ],
    [['RRULE:FREQ=DAILY', 'EXRULE:FREQ=WEEKLY;BYDAY=SU'], 'Repeats: FREQ=DAILY\nDoes not repeat: FREQ=WEEKLY;BYDAY=SU'],
    [['FREEBUSY;FBTYPE=FREE:20260504T090000Z/PT1H'], 'Free: 20260504T090000Z/PT1H'],
    [['DESCRIPTION:\\n', HTML], 'Description: Gate 4, north'],
    [['DESCRIPTION:Gate 4', HTML], 'Description: Gate 4'],
  ])('with %j reads as a calendar shows it', async (lines, expected) => {
    expect(await textOf(event(...lines))).toBe(`[Event]\n${expected}`);
  });

  it('says that it has an attachment', async () => {
    const { omissions } = await read(event('ATTACH;ENCODING=BASE64;VALUE=BINARY:AAAA'));
    expect(omissions).toEqual([expect.stringContaining('attached')]);
  });
});
