import type { JsonDocument } from '../json/parse';
import type { Json, JsonObject, JsonPath } from '../json/value';
import type { KeyDetails, PublicKey } from '../keys/key';
import type { KeyFileLayout } from '../keys/keyFile';
import type { SignerClaim } from '../keys/keyring';
import type { ChainNode } from '../verify/chainLinks';
import type { ContainerFormat } from './container';
import type { EvidenceFile, EvidenceRecord, RecordCheck } from './evidence';
import type { PolicyFormat } from './policy';
import type { Disclosure, Receipt } from './receipt';
import type { Check } from './verdict';

/** `certain`: it has a mark that only this format has. `possible`: nothing rules the format out. */
export type Likelihood = 'certain' | 'possible' | undefined;

/** All that the core knows of a receipt format. Trust and revocation are not here, so no format can weaken them. */
export interface ReceiptFormat {
  id: string;
  name: string;
  /** Member names. Each of its unsigned records has one; a signed one is also found by its signature. */
  markers: readonly string[];
  /** Signed members decide wherever they can, so that changing an unsigned one cannot choose weaker rules. */
  detect(record: JsonObject): Likelihood;
  read(record: JsonObject, document: JsonDocument, now: number): Receipt;
  /** Where other documents embed its receipts. A string there is read as JSON. */
  embeddedIn?(record: JsonObject, looksLikeReceipt: boolean): Iterable<[JsonPath, Json | undefined]>;
  /** A record that tells of a call and has no signature. */
  readUnsigned?(record: JsonObject, document: JsonDocument): Receipt | undefined;
  readDisclosures?(record: JsonObject, document: JsonDocument): Disclosure[] | undefined;
  /** A record of its own logs that is no evidence, and is skipped. */
  isAside?(record: JsonObject): boolean;
  /** Names a signed document of its own that cannot be read, such as "a replay timeline". */
  nameUnsupported?(record: JsonObject): string | undefined;
  containers?: readonly ContainerFormat[];
  /** Present if the policy that a receipt names can be recognised, and its reason traced to a rule. */
  policies?: PolicyFormat;

  keyFiles?: KeyFileLayout;
  /** Where an issuer's keys can be had. Completes "Get it from …". */
  keySource: string;
  /** What a key inside a receipt is taken to be, where no key file describes it. */
  describeEmbeddedKey(claim: SignerClaim): KeyDetails;
  /** Whether the key that signed belongs to whom the signed bytes name. */
  checkKey(claim: SignerClaim, key: PublicKey): Check[];
  /** Where one record shows which key has to sign another, as after a rotation, it says so through `signedWith`. */
  followKeys?(own: readonly EvidenceRecord[], signedWith: SignedWith, followLinks: () => ChainNode[]): void;

  chains: ChainRules;
  /** Its checks between receipts, other than following links. It is given its own receipts alone. */
  checkTogether?(own: readonly EvidenceRecord[], reread: Reread, surroundings: Surroundings): Iterable<RecordCheck>;

  /** Hover texts, by member name. */
  glossary: Readonly<Record<string, string>>;
  /** Members that hold the user's own data, in which names mean what the user meant. */
  freeForm: readonly string[];
}

export interface Surroundings {
  /** The format's receipts, as the chain walker linked them. */
  nodes: readonly ChainNode[];
  /** The format's framing records, in file order. What is found of one counts for the whole. */
  framing: readonly EvidenceRecord[];
  /** The files that hold a record which may be any receipt. */
  damagedFiles: ReadonlySet<EvidenceFile>;
  /** The user called the evidence an excerpt. */
  allowGaps: boolean;
}

export type Reread = (record: EvidenceRecord) => Receipt | undefined;

/** Returns the record as the core judges it under that key. */
export type SignedWith = (record: EvidenceRecord, expected: ExpectedKey) => EvidenceRecord;

export interface ExpectedKey {
  key: PublicKey;
  /** The record that shows it. It counts only as far as its own signer does. */
  witness: EvidenceRecord;
  /** The witness vouches for the key, which gets its trust for this record. */
  isEndorsed?: boolean;
  /** Another key may honestly have signed, so failing under this one disproves nothing. */
  isOptional?: boolean;
}

export interface ChainRules {
  /** The name of the member, beside the link, that numbers the receipts. */
  counter?: string;
  /** Two honest writers can append to one chain at once, so a fork disproves nothing. */
  mayRace?: boolean;
  /** One key's log is only ever appended to, so a hole in it is a removal even without a counter. */
  logsAreWhole?: boolean;
  /** A key starts a chain with every run, and nothing signed names it, so only its first receipt tells it from the rest. */
  startsWithEveryRun?: boolean;
  /** Where one receipt cannot say which chain it is in: sorts them all into chains, once their links are followed. */
  tellApart?(nodes: readonly ChainNode[]): ChainNode[][];
}
