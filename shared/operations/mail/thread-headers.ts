import { comparableName } from '../../lib/content/comparable-name.ts';
import { labelled } from '../../mcp/kit/text.ts';
import { addressOf, addressText, type Recipient, recipientsText, tidyAddress } from '../common/addresses.ts';
import type { Message } from './message.ts';

const topic = ({ subject }: Message): string => (subject ?? '').replace(/^(\w{2,3}: ?)+/, '');
const peopleOn = ({ from, toRecipients = [], ccRecipients = [] }: Message): Recipient[] => [
  from ?? {},
  ...toRecipients,
  ...ccRecipients,
];
const keyOf = (people: Recipient[]): string =>
  [...new Set(people.map((person) => addressOf(person) || person.emailAddress?.name))].sort().join();

/** The header of each message of a thread, without what the one before it has said. */
export function threadHeaders(thread: Message[]): Map<Message, string> {
  const addressesByName = new Map<string, Set<string>>();
  const nameOf = (person: Recipient): string => tidyAddress(person.emailAddress).name ?? '';
  const folded = (person: Recipient): string => comparableName(nameOf(person));
  for (const person of thread.flatMap(peopleOn)) {
    addressesByName.set(folded(person), (addressesByName.get(folded(person)) ?? new Set()).add(addressOf(person)));
  }

  const shown = new Set<string>();
  /** A sender can choose any name, so it stands alone only after it was shown with its one and only address. */
  function senderText(from: Recipient): string {
    const whole = addressText(from.emailAddress);
    const isKnown = shown.has(whole) && addressesByName.get(folded(from))?.size === 1 && !/[@<]/.test(nameOf(from));
    shown.add(whole);
    return (isKnown && nameOf(from)) || whole;
  }

  return new Map(
    thread.map((message, index) => {
      const before = thread[index - 1];
      const { ccRecipients: cc = [] } = message;
      const isSameCircle =
        before &&
        keyOf(peopleOn(before)) === keyOf(peopleOn(message)) &&
        keyOf(before.ccRecipients ?? []) === keyOf(cc);
      const header = labelled({
        Subject: (!before || topic(before) !== topic(message)) && message.subject,
        From: senderText(message.from ?? {}),
        To: !isSameCircle && recipientsText(message.toRecipients),
        Cc: !isSameCircle && recipientsText(cc),
        Where: message.location?.displayName,
        Categories: message.categories?.join(', '),
      });
      return [message, header];
    }),
  );
}
