import type { File } from '../file-kind.ts';

export const MAX_DOCUMENT_BYTES = 20 * 1024 * 1024;
export const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
export const MAX_SECONDS = 15;
export const MAX_PAGES = 2000;
/** How many messages or archives may lie around a file. */
export const MAX_NESTING = 5;
/** This is about a million tokens, which is more than anyone pages through. */
export const MAX_TEXT_LENGTH = 4_000_000;
export const CHARACTERS_PER_CALL = 60_000;
export const PICTURES_PER_CALL = 3;

export interface Picture {
  mimeType: string;
  bytes: Uint8Array;
}

/** What the caller wants of a file. */
export interface ReadOptions {
  /** An IANA name, for the times in calendar and mail files. */
  timeZone: string;
  /** The name of one file inside an archive or a message, or of a page of a PDF, to read in its place. */
  entry?: string;
  /** The first few pictures from this offset in the text on are drawn. Without it, none is. */
  picturesFrom?: number;
  /** Asks for a text file as it is written, with nothing converted, removed or cut. */
  asSource?: boolean;
}

export interface DocumentText {
  kind: 'text';
  text: string;
  /** Scanned pages and images, each with the offset of the line that stands for it in the text. */
  pictures: (Picture & { offset: number })[];
  /** The offset of the first picture that was wanted but not drawn. A call's text must end there. */
  nextPictureOffset?: number;
  hiddenRemoved: boolean;
  /** What the text lacks, in our own words. */
  omissions: string[];
  notes: string[];
}

export type Document = DocumentText | ({ kind: 'image' } & Picture) | { kind: 'unreadable'; reason: string };

export const REASONS = {
  tooLarge: 'The file is above the 20 MB limit of a document read as text.',
  unpacksTooLarge: 'The file unpacks to more than the 100 MB limit of a document read as text.',
  tooSlow: `Reading the file took longer than the ${MAX_SECONDS} s limit of a document read as text.`,
  tooMuchMemory: 'The file unpacks to more than fits in the memory limit of a document read as text.',
  tooManyPages: `The file is above the ${MAX_PAGES}-page limit of a document read as text.`,
  tooManyPixels: 'The image is above the limit of 36 million pixels.',
  tooDeep: `The file lies inside more than ${MAX_NESTING} messages or archives, which is the limit.`,
  locked: 'The file is locked with a password or a sensitivity label, so its text cannot be read.',
  encryptedMail: "The message is encrypted with S/MIME. Only a mail program with the recipient's key can read it.",
  protectedMail: 'The message is rights-protected (Microsoft Purview). It can be read only in Outlook.',
  broken: 'The file is damaged or incomplete, so its text cannot be read.',
  otherFormat:
    'The file is in an Office format that is not read, such as .ppt, Visio, Publisher or Word 95. A PDF copy can be.',
  binary: 'The file is in a binary format that is not read. Of images, PNG, JPEG, GIF, WebP, TIFF and BMP are shown.',
  noSuchEntry: 'The file holds no entry of that name, or several. Read it without entry to see their full names.',
  embedded: 'Files and objects embedded in the document are not read.',
  empty: 'The file holds no visible text.',
};

/** Adds the text of a file that lies inside the one being read. Returns whether it could be read. */
export type InnerReader = (file: File) => Promise<boolean>;

/** Ends the reading of a document. The message is shown to the caller, and quotes nothing of the file. */
export class Unreadable extends Error {}

/** The reason for a file whose bytes are of no kind that we read. */
export function whyNotText({ name }: { name: string }): string {
  const isKnownName = /\.(?:pdf|docx?|xlsx?|pptx|od[tsp]|msg|zip|png|jpe?g|gif|webp|tiff?|bmp)$/i.test(name);
  return isKnownName ? REASONS.broken : REASONS.binary;
}

export function unreadable(reason: string): Document {
  return { kind: 'unreadable', reason };
}
