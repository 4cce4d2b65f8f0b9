/** The lines around a message's point: greetings, banners, sign-offs and disclaimers. */

const HELLO =
  'hi|hello|hey|hiya|dears?|greetings|(?:good )?(?:morning|afternoon|evening)|good day|hallo|liebe[rs]?|sehr geehrte[rs]?|guten (?:tag|morgen|abend)|moin|hej(?:sa)?|hei|kære|kjære|bonjour|bonsoir|salut|ch[eè]re?s?|hola|estimad[oa]s?|buen[oa]s (?:días|tardes)|olá|oi|prezad[oa]s?|bom dia|boa tarde|ciao|buongiorno|gentile|beste|hoi|geachte|dzień dobry|cześć|здравствуйте|привет|добрый день';
const OPENS_WITH_HELLO = new RegExp(`^(?:${HELLO})(?=[\\s,!.:，：]|$)`, 'i');
// Names start with a capital, which tells "Hi Bo," from "Morning shift is cancelled,".
const ADDRESSEE = String.raw`(?:(?:Mrs?|Ms|Dr|Prof)\.|[A-ZÀ-ÞĀ-žА-Я][^\s,!.:?]*|all|both|everyone|everybody|team|there|folks|guys|again|colleagues|customer|sirs?|madam|and|or|&|und|og|et|y|alle|zusammen|à tous|van|de|von)`;
const AFTER_HELLO = new RegExp(String.raw`^(?:,? ${ADDRESSEE}(?=[\s,!.:]|$)){0,5}\s*(?:[,!.:，：]+\s*|[-–—]\s+|$)`);
const COMMA_THEN_NAME = new RegExp(`^, ${ADDRESSEE}(?: ${ADDRESSEE})?[,!.]?$`);
const NAME_ALONE = new RegExp(`^${ADDRESSEE}(?:,? ${ADDRESSEE}){0,2},$|^.{1,12}(?:様|さん|您好|你好)[、，,：:]?$`);
const NOT_A_NAME = /^(?:yes|no|ok|okay|sure|sorry|thanks|agreed|approved|done|great)\b/i;
const PLEASANTRY =
  /^(?:i )?(?:hope|trust) (?:that )?(?:you(?:['’]re| are) (?:doing |keeping )?well|all is well|this (?:e-?mail |message )?finds you well|you had a (?:good|great|nice) weekend)[.!]\s*|^(?:いつも)?お世話になっております。\s*/i;
const BANNER =
  /^\W*(?:(?:caution|warning|external)\b.{0,60}(?:outside|external)|external(?: e-?mail| sender)?\W*$|this (?:e-?mail|message) (?:originated|came|was sent) from outside|(?:you|some people who received this message) don['’]t often get e-?mail from|(?:(?:having )?trouble viewing.{0,30})?view (?:this |it )?(?:e-?mail |message )?(?:in|as a) (?:your |a )?(?:browser|web ?page)\W*$)/i;
const SIGN_OFF =
  /^(?:--|(?:(?:many )?thanks(?: and| &|,) )?(?:with )?(?:(?:best|kind(?:est)?|warm(?:est)?) )?regards|best(?: wishes)?|all the best|(?:many )?thanks(?: again| in advance)?|thank you|thank(?:s| you) for your \w+,|cheers|br|(?:yours )?(?:sincerely|faithfully)|(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?|gruß|(?:bien )?cordialement|saludos(?: cordiales)?|un saludo|atentamente|atenciosamente|cordiali saluti|(?:med )?(?:venlig|vennlig) hilsen|mvh|(?:med )?vänliga hälsningar|(?:met )?vriendelijke groet(?:en)?|pozdrawiam|с уважением)[,.!]?$/i;
const SENT_FROM =
  /^(?:sent from (?:my|outlook|mail for) |get outlook for |von meinem .{1,20} gesendet|envoyé de mon |sendt fra min )/i;
const DISCLAIMER =
  /intended (?:only |solely )?for the (?:\w+ )?(?:use|addressee|recipient|person|individual)|intended recipient|received (?:this|it) .{0,30}in error|(?:e-?mail|message|communication|attachments?).{0,60}(?:confidential|privileged)|registered (?:office|in england)|vertrauliche|confidentiel/i;
const MAX_SIGN_OFF_LENGTH = 60;

/** The line without the greeting that it starts with. */
export function withoutGreeting(line: string): string {
  if (line.length < MAX_SIGN_OFF_LENGTH && NAME_ALONE.test(line) && !NOT_A_NAME.test(line)) return '';
  const afterHello = line.replace(OPENS_WITH_HELLO, '');
  if (afterHello === line) return line.replace(PLEASANTRY, '');
  if (COMMA_THEN_NAME.test(afterHello) || /^,? \S+,$/.test(afterHello)) return '';
  // In "Hi, Friday works.", the word after the comma is no name.
  const greeting = /^,\s*/.exec(afterHello) ?? AFTER_HELLO.exec(afterHello);
  return greeting ? afterHello.slice(greeting[0].length).replace(PLEASANTRY, '') : line;
}

/** A line such as "Dear Bo," with nothing else on it. */
export const isHello = (line: string): boolean => OPENS_WITH_HELLO.test(line) && withoutGreeting(line) === '';

/** A line that a mail gateway or a newsletter puts above the message. */
export const isBanner = (line: string): boolean => BANNER.test(line);

export const isSignOff = (line: string): boolean =>
  line.length <= MAX_SIGN_OFF_LENGTH && (SIGN_OFF.test(line) || SENT_FROM.test(line));

export const isDisclaimer = (line: string): boolean =>
  line.length > MAX_SIGN_OFF_LENGTH && DISCLAIMER.test(line.slice(0, 1000)) && !line.endsWith('?');

/** The heading of the block that Teams adds to an invitation. */
export const startsJoinBlock = (line: string): boolean =>
  /^Microsoft Teams(?:[ -](?:meeting|besprechung|møde|möte)| need help\?)?$/i.test(line);

// Teams rules its block off with lines of the same length in every language.
const isTeamsRule = (line: string): boolean => /^(?:_{80}|\.{100,})$/.test(line.trim());
const TEAMS_HEADING = /^\s*(?:.{0,30}Microsoft Teams.{0,30}|Join Teams Meeting)(?:\n|$)/;

/** The lines above and below the Teams block. The start of a body may end inside the block. */
export function outsideJoinBlock(lines: string[]): string[] {
  const opening = lines.findIndex(
    (line, index) => isTeamsRule(line) && TEAMS_HEADING.test(lines.slice(index + 1, index + 4).join('\n')),
  );
  if (opening < 0) return lines;
  const closing = lines.findIndex((line, index) => index > opening && isTeamsRule(line));
  return [...lines.slice(0, opening), ...(closing < 0 ? [] : lines.slice(closing + 1))];
}
