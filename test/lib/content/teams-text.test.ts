import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pastedImageIds, teamsText } from '../../../shared/lib/content/teams-text.ts';
import { fuzz } from '../../support/fuzz.ts';

const html = (content, rest = {}) => ({ body: { contentType: 'html', content }, ...rest });
const attached = (contentType, content, rest = {}) =>
  html('<attachment id="a"></attachment>', {
    attachments: [{ id: 'a', contentType, content: JSON.stringify(content), ...rest }],
  });
const card = (kind, content) => attached(`application/vnd.microsoft.card.${kind}`, content);
const adaptive = (...body) => card('adaptive', { type: 'AdaptiveCard', body });
const event = (kind, facts) =>
  html('<systemEventMessage/>', {
    eventDetail: { '@odata.type': `#microsoft.graph.${kind}EventMessageDetail`, ...facts },
  });
const block = (text) => ({ type: 'TextBlock', text });
const picture = (id) =>
  `<img alt="image" src="https://graph.example/v1.0/chats/c/messages/1/hostedContents/${id}/$value">`;
const ann = { user: { id: 'u1', displayName: 'Ann' } };

it.each([
  [{ body: { contentType: 'text', content: 'a < b, List<T>' } }, 'a < b, List<T>'],
  [
    html('<at id="0">Ann</at>&nbsp;<at id="1">Berg</at> and <at id="2">Crew</at>', {
      mentions: [{ id: 0, mentioned: ann }, { id: 1, mentioned: ann }, { id: 2 }],
    }),
    '@Ann Berg and @Crew',
  ],
  [html('<emoji id="ship" alt="🚢"></emoji><customemoji alt="puffin"></customemoji>'), '🚢:puffin:'],
  [
    html(
      '<codeblock class="Python"><code>if a &gt; 1:<br>&nbsp;&nbsp;stop()</code></codeblock><p>and <code>x</code></p>',
    ),
    '```python\nif a > 1:\n  stop()\n```\nand `x`',
  ],
  [
    html(`${picture('A')}${picture('B')}<img src="https://gifs.example/1" alt="Wave">`),
    '[image 1] [image 2] [image: Wave]',
  ],
  [
    attached('reference', null, { name: 'a b.pdf', contentUrl: 'https://x.example/a b.pdf' }),
    '[file: a b.pdf] (https://x.example/a%20b.pdf)',
  ],
  [{ attachments: [{ contentType: 'tabReference', name: 'Plans' }] }, '[tab: Plans]'],
  [
    attached('messageReference', { messageId: '17', messagePreview: 'Is a<b or List<T>?', messageSender: ann }),
    '[reply to message 17 from Ann]\n> Is a<b or List<T>?',
  ],
  [
    attached('forwardedMessageReference', {
      originalMessageContent: '<p>a</p><p><emoji alt="🙂"></emoji></p>',
      originalSentDateTime: '2026-05-04T09:00:00+02:00',
    }),
    '[forwarded sent 2026-05-04 07:00 UTC]\n> a\n> 🙂',
  ],
  [
    adaptive(
      { type: 'ColumnSet', columns: [{ items: [block('Hi <at>Ann</at>')] }] },
      { type: 'FactSet', facts: [{ title: 'Sum:', value: '8' }] },
    ),
    '[card]\nHi @Ann\nSum: 8',
  ],
  [
    adaptive(
      { type: 'Table', rows: [{ cells: [{ items: [block('a')] }, { items: [block('b')] }] }] },
      { type: 'RichTextBlock', inlines: ['x', { text: 'y' }] },
    ),
    '[card]\na | b\nxy',
  ],
  [
    adaptive(
      { type: 'Input.ChoiceSet', label: 'Day', choices: [{ title: 'Friday', value: '5' }] },
      { type: 'ActionSet', actions: [{ type: 'Action.OpenUrl', title: 'Open', url: 'https://x.example' }] },
    ),
    '[card]\n[input: Day; choices: Friday]\n[button: Open] (https://x.example)',
  ],
  [
    card('hero', { title: 'Gale', text: '<b>West</b> 8', buttons: [{ title: 'Map', value: 'https://x.example' }] }),
    '[card]\nGale\nWest 8\n[button: Map] (https://x.example)',
  ],
  [
    attached('application/vnd.microsoft.teams.card.o365connector', {
      sections: [{ activityTitle: 'Build', facts: [{ name: 'State', value: 'red' }] }],
    }),
    '[card]\nBuild\nState: red',
  ],
  [
    adaptive(
      { type: 'Input.Toggle', label: 'Terms:', title: 'I accept', value: 'true' },
      { type: 'Input.Text', label: 'Name', placeholder: 'As in the passport' },
      { type: 'Input.Date' },
    ),
    '[card]\n[input: Terms: I accept: ticked]\n[input: Name (As in the passport)]\n[input]',
  ],
  [
    adaptive({
      type: 'Media',
      altText: 'Launch',
      captionSources: [{ label: 'Danish' }],
      selectAction: { url: 'https://x.example' },
    }),
    '[card]\n[media: Launch]\nDanish\n[link] (https://x.example)',
  ],
  [
    adaptive({
      type: 'ActionSet',
      actions: [
        {
          type: 'Action.ShowCard',
          title: 'More',
          card: { body: [{ type: 'RichTextBlock', inlines: [{ text: '9', strikethrough: true }, ' 8'] }] },
        },
      ],
    }),
    '[card]\n[button: More, which opens:]\n~~9~~ 8',
  ],
  [
    adaptive({
      type: 'Input.ChoiceSet',
      label: 'Lunch',
      value: '1,3',
      choices: ['Fish', 'Soup', 'Pie'].map((title, index) => ({ title, value: String(index + 1) })),
    }),
    '[card]\n[input: Lunch: Fish | Pie; choices: Fish | Soup | Pie]',
  ],
  [
    adaptive({ type: 'ColumnSet', columns: [{ items: [block('Total')] }, {}, { items: [block('9'), block('EUR')] }] }),
    '[card]\nTotal | 9 / EUR',
  ],
  [
    adaptive(
      { type: 'Globe', text: 'CANARY', fallback: { type: 'Map', fallback: block('Oslo') } },
      { type: 'Container', items: [block('CANARY'), { type: 'Globe' }], fallback: block('Bergen') },
      { type: 'Globe', fallback: 'drop' },
      { type: 'Globe', text: 'CANARY' },
    ),
    '[card]\nOslo\nBergen\n[a part of an unknown kind]',
  ],
  [
    adaptive(
      { ...block('Seen'), title: 'CANARY', items: [block('CANARY')], fallback: block('CANARY') },
      { type: 'Action.ShowCard', title: 'More', isEnabled: false, card: { body: [block('CANARY')] } },
      { type: 'Input.Text', inlineAction: { type: 'Action.Submit', title: 'Reply' } },
    ),
    '[card]\nSeen\n[disabled button: More]\n[input]\n[button: Reply]',
  ],
  [adaptive({ type: 'Image', url: 'https://x.example/a.png' }), '[card]\n[image]'],
  [event('teamArchived', { initiator: { user: { id: 'u3', displayName: null } } }), '[Team archived]'],
  [card('receipt', { items: [{ title: 'Rope', price: '9' }], total: '9' }), '[card]\nRope: 9\ntotal: 9'],
  [card('announcement', { title: 'Afloat' }), '[announcement]\nAfloat'],
  [card('codesnippet', { name: 'limits', language: 'JSON' }), '[code snippet: limits JSON]'],
  [card('audio', {}), '[voice message]'],
  [html('<attachment id="a"></attachment>'), '[attachment]'],
  [
    event('membersAdded', { members: [{ id: 'u2', displayName: null }], initiator: ann }),
    '[Members added: id u2; by Ann]',
  ],
  [
    event('callEnded', { callDuration: 'PT1H5M2.5S', callParticipants: [{ participant: ann }] }),
    '[Call ended: Ann; 1 h 5 min 2 s]',
  ],
  [event('chatRenamed', { chatDisplayName: 'Trial' }), '[Chat renamed: Trial]'],
  [html('<systemEventMessage/>'), '[System event]'],
  [html('old', { deletedDateTime: '2026-05-04T09:00:00Z' }), '[This message was deleted.]'],
  [html('', { policyViolation: {} }), "[This message was blocked by the organization's data loss policy.]"],
])('renders %j', (message, text) => {
  expect(teamsText(message)).toEqual({ text, hiddenRemoved: false });
});

it.each([
  html('<p hidden>CANARY</p>'),
  html('<at id="0" style="color:white">CANARY</at>'),
  adaptive({ ...block('CANARY'), isVisible: false }),
  attached('forwardedMessageReference', { originalMessageContent: '<p style="font-size:0">CANARY</p>' }),
])('leaves out hidden text in %j', (message) => {
  const { text, hiddenRemoved } = teamsText(message);
  expect(text).toMatch(/^\[[^\n]+\]$/);
  expect(text).not.toContain('CANARY');
  expect(hiddenRemoved).toBe(true);
});

it("writes out a card's dates in the reader's zone", () => {
  const message = adaptive(block('Due {{DATE(2026-05-04T23:30:00Z, SHORT)}} at {{TIME(2026-05-04T23:30:00Z)}}'));
  expect(teamsText(message, 'Europe/Oslo').text).toBe('[card]\nDue 2026-05-05 at 01:30 Europe/Oslo');
});

it('lists each pasted picture once', () => {
  expect(pastedImageIds(html(picture('A%3D') + picture('B') + picture('B')))).toEqual(['A=', 'B']);
  expect(pastedImageIds({ body: { contentType: 'text', content: picture('A') } })).toEqual([]);
});

it('says where a card is nested too deeply', () => {
  const content = `${'{"items":['.repeat(2000)}${']}'.repeat(2000)}`;
  expect(teamsText({ attachments: [{ contentType: 'card', content }] }).text).toContain('nested too deeply');
});

it('leaves a mark for any attachment or event, whatever its JSON', () => {
  const key = fc.constantFrom(
    ...'type text title value fallback columns choices selectAction body items cells inlines actions card facts targets data members initiator user messageSender originalMessageContent originalSentDateTime toString'.split(
      ' ',
    ),
  );
  const { node } = fc.letrec((tie) => ({
    node: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom(
        'AdaptiveCard',
        'ColumnSet',
        'Container',
        'Input.ChoiceSet',
        'Image',
        'Input.Text',
        'Chart.Pie',
        '+275760-09-13',
      ),
      tie('node'),
      fc.array(tie('node'), { maxLength: 3 }),
    ),
  }));
  const kind = fc.constantFrom(
    'application/vnd.microsoft.card.adaptive',
    'messageReference',
    'forwardedMessageReference',
    'x',
    null,
  );
  fc.assert(
    fc.property(kind, node, (contentType, content) => {
      expect(teamsText(attached(contentType, content)).text).toMatch(/^\[/);
      expect(teamsText(event('new', content)).text).toMatch(/^\[New/);
    }),
    fuzz,
  );
});
